title: Double-Ended Priority Queue
input:
  - N Q
  - S[N]
  - repeat: Q
    state: {size: N}
    one_of:
      0: {line: x, then: size += 1}
      1 | 2: {when: size > 0, then: size -= 1}
values:
  N: 0..5e5
  Q: 1..5e5
  S x: -1e9..1e9
