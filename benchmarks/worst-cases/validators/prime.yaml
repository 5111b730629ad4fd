# Whether each case's number is prime.
limits: {time: 1s, memory: 256MiB}
input:
  - t
  - {repeat: t, line: x}
values: {t: 1..10, x: 2..1e12}
