mix: {any_tree: 3, twins: 1}
cases:
  least: {generator: any_tree, args: {n: 2}}
  most: {generator: any_tree, args: {n: 1e5}, count: 3}
  most-small: {generator: any_tree, args: {n: 250}, subtask: small}
  long-path: {generator: twins, args: {n: 1e5, shape: path}, subtask: path}
  binary: {generator: twins, args: {n: 1e5, shape: binary}, subtask: binary}
  quick: {generator: twins, args: {n: 254, shape: binary}, subtask: quick}
  rooted: {generator: twins, args: {n: 1e5}, subtask: rooted}
