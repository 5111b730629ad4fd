title: Clouds
input:
  - H W
  - {repeat: H, line: row}
output:
  - {repeat: H, line: "minutes[W]"}
values:
  H W: 1..100
  row: {chars: "c.", length: W}
  minutes: -1..W-1
