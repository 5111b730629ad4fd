title: Peak
limits: {time: 1s, memory: 256MiB}
input:
  - n
  - h[n]
values:
  n: 1..1000
  h: -1000..1000
subtasks:
  land: {points: 40, values: {h: 0..}}
  full: {points: 60}
