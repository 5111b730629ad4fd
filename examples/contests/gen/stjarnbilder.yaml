cases:
  no-ship: {generator: shifted, args: {n: 1000, ships: 0}, subtask: one-ship}
  one-ship: {generator: shifted, args: {n: 1000, ships: 1}, subtask: one-ship}
  many-ships: {generator: shifted, args: {n: 1000, ships: 400}}
