title: Fladdermusen
input:
  - N Q H W
  - repeat: N
    line: side x y            # side 1 grows from the floor, and 2 from the roof
  - repeat: Q
    line: x1 y1 x2 y2
values:
  N Q: 1..2e5
  H W: 1..1e9
  side: 1..2
  x x1 x2: 1..W-1
  y y1 y2: 1..H-1
require:
  - distinct(concat(x, x1, x2))
subtasks:
  small: {points: 15, values: {N Q: ..100, H W: ..500}}
  medium: {points: 20, values: {N Q: ..2000, H W: ..2e6}}
  few-stalactites: {points: 25, require: [count(side == 2) <= 15]}
  full: {points: 40}
