title: Peragrams
input:
  - word
values:
  word: {chars: a-z, length: 1..1000}
