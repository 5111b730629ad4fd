cases:
  most: {generator: comings_and_goings, args: {n: 2e5, q: 2e5}}
