title: World Tour Finals
input:
  - N M
  - A[M]
  - repeat: N
    line: S
    require:
      - count(S, 'x') >= 1
output:
  - repeat: N
    line: needed
values:
  N: 2..100
  M: 1..100
  A: {range: 500..2500, multiple_of: 100}
  S: {chars: "ox", length: M}
  needed: 0..M
