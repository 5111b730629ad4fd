# Each round takes a stone from every pile that has one. The sum of the squares of the rounds' takings.
limits: {time: 1s, memory: 256MiB}
input: [n, "a[n]"]
values: {n: 1..2e5, a: 0..1e6}
require: sum(a) <= 1e6
