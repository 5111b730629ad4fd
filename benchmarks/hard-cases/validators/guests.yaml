# For each `ask`, how many times that name has come so far.
limits: {time: 1s, memory: 256MiB}
input: [q, {repeat: q, one_of: {come: name, ask: asked}}]
values: {q: 1..2e5, name asked: {chars: a-z, length: 8..12}}
