input: [n]
values: {n: 1..100}
