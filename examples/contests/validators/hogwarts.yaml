title: Hogwarts
input:
  - N M
  - repeat: 2                 # the staircases as they are, and as they should be
    lines:
      - repeat: M
        line: i j
        graph: simple
values:
  N: 3..50
  M: 0..N*(N-1)//2
  i j: 0..N-1
