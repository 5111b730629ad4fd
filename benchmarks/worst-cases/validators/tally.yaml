# How many different values each case has.
limits: {time: 1s, memory: 256MiB}
input:
  - t
  - {repeat: t, lines: [n, "a[n]"]}
values: {t: 1..1e4, n: 1..2e5, a: -1e12..1e12}
require: [sum(n) <= 2e5]
subtasks:
  narrow: {points: 40, values: {a: 0..1e9}}
  full: {points: 60}
