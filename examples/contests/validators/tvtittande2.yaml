title: TV-tittande
input:
  - n k
  - hours[k]
  - repeat: n
    line: d c series[c]
    require:
      - distinct(series)
values:
  n k d: 1..2e5
  hours: 1..1e6
  c series: 1..k
require:
  - increasing(d)
  - sum(c) <= 2e5
  - count_distinct(series) == k   # each series is talked about at some party
subtasks:
  small: {points: 40, values: {n k: ..50}}
  medium: {points: 20, values: {n k: ..3000}}
  full: {points: 40}
