# The fewest steps from S to G, or -1.
limits: {time: 1s, memory: 256MiB}
input: [h w, {repeat: h, line: row}]
values: {h w: 2..1000, row: {chars: ".#SG", length: w}}
require: ["count(row, 'S') == 1", "count(row, 'G') == 1"]
