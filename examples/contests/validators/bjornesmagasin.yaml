title: Björnes magasin
input:
  - N d
  - repeat: N
    line: date
values:
  N: 2..1e5
  d: 1..364
  date:                       # dd/mm, in a year of 365 days
    pattern: "(0[1-9]|1[0-9]|2[0-8])/(0[1-9]|1[0-2])|(29|30)/(0[13-9]|1[0-2])|31/(0[13578]|1[02])"
subtasks:
  few-bears: {points: 30, values: {N: ..15}}
  short-sleep: {points: 40, values: {d: ..182}}
  full: {points: 30}
