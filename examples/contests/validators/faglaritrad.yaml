title: Fåglar i träd
input:
  - N M K
  - repeat: N-1
    line: u v
    graph: tree
values:
  N: 2..1e5
  M: 2..N
  K u v: 1..N
subtasks:
  line: {points: 12, require: [abs(u - v) == 1]}
  small: {points: 16, values: {N: ..10}}
  medium: {points: 20, values: {N: ..200}}
  every-node: {points: 17, values: {M: N}}
  full: {points: 35}
