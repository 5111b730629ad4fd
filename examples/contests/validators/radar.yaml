title: Radar
input:
  - m[3]
  - x[3]
  - y[3]
values:
  m: 1..1e6
  x: 0..m-1                   # each x is below the m at its own place
  y: 0..300
require:
  - prime(m)
  - distinct(m)
