# In a tree with the root 1, how many nodes lie above a node of their own colour, summed over the nodes.
limits: {time: 1s, memory: 256MiB}
input: [n, "c[n]", {repeat: n-1, line: u v, graph: tree}]
values: {n: 1..2e5, c u v: 1..n}
