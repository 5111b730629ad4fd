# The fewest edges from s to t.
limits: {time: 1s, memory: 256MiB}
input: [n m s t, {repeat: m, line: u v, graph: connected simple}]
values: {n: 2..1e5, m: 1..2e5, s t u v: 1..n}
