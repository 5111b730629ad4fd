title: Snurriga stolpar
input:
  - n
  - repeat: n
    line: x y
values:
  n: 1..1000
  x y: 1..1e9
require:
  - distinct(x, y)
subtasks:
  tiny: {points: 19, values: {n: ..25, x y: ..5}}
  small: {points: 16, values: {n: ..80, x y: ..80}}
  few: {points: 20, values: {n: ..80}}
  full: {points: 45}
