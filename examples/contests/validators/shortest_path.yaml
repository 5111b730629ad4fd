title: Shortest Path
input:
  - N M s t
  - repeat: M
    line: a b c
    graph: simple directed
values:
  N: 2..5e5
  M: 1..5e5
  s t a b: 0..N-1
  c: 0..1e9
require:
  - s != t
