title: Black Friday
input:
  - n
  - a[n]
values:
  n: 1..100
  a: 1..6
