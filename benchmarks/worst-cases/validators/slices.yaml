# Whether two parts of a string, given by their starts and their length, are equal.
limits: {time: 1s, memory: 256MiB}
input:
  - n q
  - s
  - {repeat: q, line: k a b}
values:
  n q: 1..3e4
  s: {chars: "01", length: n}
  k: 1..n
  a b: 0..n-k
