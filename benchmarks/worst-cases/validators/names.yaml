# How many different names there are.
limits: {time: 1s, memory: 256MiB}
input: [n, "name[n]"]
values:
  n: 1..2000
  name: {chars: a-z, length: 3..12}
