title: Triangle
limits: {time: 1s, memory: 256MiB}
input:
  - a b c
values:
  a: 1..100
  b: 1..100
  c: 1..100
check: triangle.c
subtasks:
  isosceles: {points: 30}
  full: {points: 70}
