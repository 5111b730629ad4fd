title: Tomosynthesis
input:
  - N
  - repeat: N
    line: x y r
values:
  N: 2..100
  x y: {range: -1000..1000, decimals: 0..8}
  r: {range: 1e-8..1000, decimals: 0..8}
check: tomosynthesis.py:apart
