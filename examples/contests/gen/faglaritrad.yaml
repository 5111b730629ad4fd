cases:
  long-line: {generator: line, args: {n: 1e5}, subtask: line, count: 2}
