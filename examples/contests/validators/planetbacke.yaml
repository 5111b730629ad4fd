title: Planetbacke
input:
  - N M
  - repeat: N
    line: row
values:
  N M: 1..7
  row: {chars: 0-9, length: M}
require:                      # no height is in more than seven cells
  - sum(count(row, '0')) <= 7
  - sum(count(row, '1')) <= 7
  - sum(count(row, '2')) <= 7
  - sum(count(row, '3')) <= 7
  - sum(count(row, '4')) <= 7
  - sum(count(row, '5')) <= 7
  - sum(count(row, '6')) <= 7
  - sum(count(row, '7')) <= 7
  - sum(count(row, '8')) <= 7
  - sum(count(row, '9')) <= 7
subtasks:
  small: {points: 20, values: {N M: ..3}}
  no-plateau: {points: 20, check: "planetbacke.py:no_level_neighbour"}
  thin-plateaus: {points: 20, check: "planetbacke.py:at_most_two_level_neighbours"}
  full: {points: 40}
