# Yes if each value stands twice, the pairs nest as brackets do, and no pair lies in one of a smaller value.
limits: {time: 1s, memory: 256MiB}
input: [n, "a[2*n]"]
values: {n: 1..1e5, a: 1..1e9}
