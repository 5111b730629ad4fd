count: 50
cases:
  mines-at-the-ends:
    why: the first and last cells have one neighbour each
    values: {field: {pattern: '\*\.+\*'}}
    size: small
  beside-the-ends:
    why: a mine next to each end, which a wrapped index would count twice
    values: {field: {pattern: '\.\*[.*]*\*\.'}}
    size: small
