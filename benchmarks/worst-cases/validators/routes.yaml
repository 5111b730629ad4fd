# The sum of the distances from s, in each case.
limits: {time: 1s, memory: 256MiB}
input:
  - t
  - repeat: t
    lines:
      - m n s
      - {repeat: m, line: w u v, edge: u v, graph: simple connected}
values: {t: 1..1000, m: 1..2e5, n: 2..1.5e5, s u v: 0..n-1, w: 1..1e6}
require: [sum(n) <= 1.5e5, sum(m) <= 2e5]
