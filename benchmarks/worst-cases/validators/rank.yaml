# The value that has k others before it in sorted order.
limits: {time: 1s, memory: 256MiB}
input:
  - n
  - {repeat: n, line: x}
  - k
values: {n: 1..2e5, x: 0..1e6, k: 0..n-1}
