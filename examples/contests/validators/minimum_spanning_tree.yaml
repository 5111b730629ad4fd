title: Minimum Spanning Tree
input:
  - N M
  - repeat: M
    line: a b c
    graph: connected
values:
  N: 1..5e5
  M: N-1..5e5
  a b: 0..N-1
  c: 0..1e9
