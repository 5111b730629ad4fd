title: Odd Binomial Coefficients
input:
  - n
values:
  n: 1..1e11
