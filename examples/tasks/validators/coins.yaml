title: Coins
limits: {time: 1s, memory: 256MiB}
input:
  - n
values:
  n: 1..1000
subtasks:
  small: {points: 30, values: {n: ..20}}
  full: {points: 70}
