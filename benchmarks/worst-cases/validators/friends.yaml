# Joins two groups, or asks whether two people are in one.
limits: {time: 1s, memory: 256MiB}
input:
  - q n
  - repeat: q
    one_of:
      join: a b
      ask: a b
values: {q: 1..3e5, n: 1..2e5, a b: 0..n-1}
