title: Minesweeper
limits: {time: 2s, memory: 256MiB}
input:
  - n
  - field
output:
  - hints
values:
  n: 1..1e5
  field: {chars: ".*", length: n}
  hints: {chars: "012*", length: n}
sample_points: 1
subtasks:
  no-mines: {points: 6, values: {field: {chars: "."}}}
  all-mines: {points: 10, values: {field: {chars: "*"}}}
  full: {points: 80}
