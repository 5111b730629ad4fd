title: Lowest Common Ancestor
input:
  - N Q
  - line: p[i=1..N-1]
    graph: tree
  - repeat: Q
    line: u v
values:
  N: 2..5e5
  Q: 1..5e5
  p: 0..i-1
  u: 0..N-2
  v: u+1..N-1
