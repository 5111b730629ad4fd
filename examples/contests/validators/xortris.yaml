title: Xortris
input:
  - m n
  - repeat: m
    line: row
values:
  m n: 1..100
  row: {chars: ".X", length: n}
