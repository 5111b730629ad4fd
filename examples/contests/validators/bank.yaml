title: Bank Queue
input:
  - N T
  - repeat: N
    line: c t
values:
  N: 1..1e4
  T: 1..47
  c: 1..1e5
  t: 0..T-1
