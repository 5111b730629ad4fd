cases:
  no-plateau: {generator: no_plateau, args: {size: 7}, subtask: no-plateau, count: 2}
