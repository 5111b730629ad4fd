title: Static Convex Hull
input:
  - T
  - repeat: T
    lines:
      - N
      - repeat: N
        line: x y
values:
  T: 1..1e5
  N: 0..5e5
  x y: -1e9..1e9
require:
  - sum(N) <= 5e5
