title: Vertex Add Path Sum
input:
  - N Q
  - a[N]
  - repeat: N-1
    line: u v
    graph: tree
  - repeat: Q
    one_of:
      0: p x
      1: s t
values:
  N Q: 1..5e5
  a x: 0..1e9
  u v p s t: 0..N-1
