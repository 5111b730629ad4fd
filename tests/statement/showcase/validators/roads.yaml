title: Roads
limits: {time: 1.5s, memory: 512MiB}
input:
  - n k
  - a[n]
  - {repeat: n-1, line: u v, graph: tree}
  - s
values:
  n: 2..2e5
  k: 1..n
  a: 0..1e9+7
  u v: 1..n
  s: {chars: a-z, length: 1..100}
require:
  - sum(a) <= 1e12
subtasks:
  small: {points: 12, values: {n: ..20000, a: ..1}}
  path: {points: 23, require: [v == u + 1]}
  different: {points: 30, require: [distinct(a), k == 1 or k == n], includes: [small]}
  full: {points: 35, scoring: sum}
