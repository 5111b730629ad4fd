title: Guess the number
limits: {time: 1s, memory: 256MiB}
input:
  - n secret # only the interactor reads a test
values:
  n: 1..1e9
  secret: 1..n
subtasks:
  small: {points: 30, values: {n: ..30}}
  full: {points: 70}
