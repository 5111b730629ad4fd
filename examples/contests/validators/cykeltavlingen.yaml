title: Cykeltävlingen
input:
  - N L
  - repeat: N
    line: s c
values:
  N: 2..10
  L: 1..1e5
  s c: 1..100
subtasks:
  pair: {points: 20, values: {N: 2}}
  alike:
    points: 20
    require:
      - count_distinct(s) == 1
      - count_distinct(c) == 1
  full: {points: 60}
