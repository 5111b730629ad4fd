title: Bonsai
input:
  - N
  - repeat: N
    line: m neighbour[m]
values:
  N: 2..1e5
  m: 1..N-1
  neighbour: 0..N-1
require:
  - sum(m) == 2*(N-1)
check: bonsai.py:is_tree
subtasks:
  path: {points: 9, values: {m: ..2}, check: "bonsai.py:best_from_zero"}
  binary: {points: 11, values: {m: ..3}, check: "bonsai.py:best_from_zero"}
  quick: {points: 18, check: ["bonsai.py:best_from_zero", "bonsai.py:within_15_years"]}
  rooted: {points: 22, check: "bonsai.py:best_from_zero"}
  small: {points: 12, values: {N: ..250}}
  full: {points: 28}
