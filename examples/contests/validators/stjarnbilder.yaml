title: Stjärnbilder
input:
  - N
  - repeat: N
    line: x y
  - repeat: N
    line: X Y
values:
  N: 1..1000
  x y X Y: -1e6..1e6
require:
  - distinct(x, y)
  - distinct(X, Y)
subtasks:
  one-ship: {points: 24, check: "stjarnbilder.py:at_most_one_ship"}
  small: {points: 39, values: {N: ..200}}
  full: {points: 37}
