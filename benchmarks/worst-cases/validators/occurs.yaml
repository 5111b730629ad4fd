# How often the pattern occurs in the text.
limits: {time: 1s, memory: 256MiB}
input: [m n, pattern, text]
values:
  m: 1..5000
  n: m..2e5
  pattern: {chars: A-Z, length: m}
  text: {chars: A-Z, length: n}
