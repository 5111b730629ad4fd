title: Vacuum Tubes
input:
  - L1 L2 N
  - repeat: N
    line: tube
values:
  L1 L2 tube: 1..1e4
  N: 4..2000
