cases:
  most: {generator: in_cells, args: {n: 100}, count: 3}
