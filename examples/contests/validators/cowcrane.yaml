title: Cow Crane
input:
  - m l
  - M L
  - tm tl
values:
  m l M L: -1e8..1e8
  tm tl: 1..1e8
require:
  - m != M
  - l != L
