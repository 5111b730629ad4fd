title: Cut
submit: outputs
scoring: sum
round: 2
input:
  - n m
  - repeat: m
    line: u v
    graph: simple
values:
  n: 2..200
  m: 1..1000
  u: 1..n
  v: 1..n
