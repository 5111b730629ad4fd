title: Taken
limits:
  time: 1s
  memory: 2048MiB
  output: 8MiB
# A draft. Each `guess` is only what the examples show: put the statement's limits in its place.
input:
  - x
values:
  x: 2..99  # guess
subtasks:  # the imported tests keep the package's groups; these rules sort only the tests of 'tk gen'
  high: {points: 60}  # guess
  low: {points: 40, values: {x: ..2}}  # guess
