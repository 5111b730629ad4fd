title: Låssmeden
input:
  - N Q
  - repeat: Q
    one_of:
      1: x                    # can lock x be opened?
      2 | 3: a b              # someone with this key arrives, or leaves
values:
  N Q: 1..2e5
  x: 1..N
  a: 0..N-1
  b: a+1..N
check: lassmeden.py:only_residents_leave
subtasks:
  few-questions: {points: 25, require: [len(x) <= 20]}
  nobody-leaves:
    points: 30
    require:
      - kind != 3
      - distinct(b)
  full: {points: 45}
