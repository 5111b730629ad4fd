title: Proteins
input:
  - n
  - dna
values:
  n: 1..1e6
  dna: {chars: ACGT, length: 1..1000}
