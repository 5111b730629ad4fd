# The sum, over the windows of k places, of the greatest a[i] + b[i] in the window.
limits: {time: 1s, memory: 256MiB}
input: [n k, "a[n]", "b[n]"]
values: {n: 1..3e5, k: 1..n, a b: 0..1e6}
