count: 50
cases:
  one-cloud-a-row:
    why: the longest waits that a full-size city has
    values: {row: {pattern: 'c\.*|\.+c'}}
  sparse:
    why: long waits, and rows that never see a cloud
    require: ["count(row, 'c') <= 150"]
    family: uniform
