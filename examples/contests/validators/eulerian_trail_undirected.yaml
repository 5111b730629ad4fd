title: Eulerian Trail (Undirected)
input:
  - T
  - repeat: T
    lines:
      - N M
      - repeat: M
        line: u v
values:
  T: 1..1e5
  N: 1..2e5
  M: 0..2e5
  u v: 0..N-1
require:
  - sum(N) <= 2e5
  - sum(M) <= 2e5
