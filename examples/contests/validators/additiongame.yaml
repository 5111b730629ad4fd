title: The Addition Game
input:
  - n
  - a[n]
values:
  n: 1..1000
  a: 1..n
