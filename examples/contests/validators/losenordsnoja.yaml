title: Lösenordsnoja
input:
  - K
  - repeat: 2
    line: s l
values:
  K: 0..1
  s: {chars: a-z, length: 1..1000}
  l: len(s)..1000
subtasks:
  one-letter: {points: 7, values: {K: 0, s: {chars: a}}}
  any-length: {points: 30, values: {K: 0}}
  two-letters: {points: 11, values: {s: {chars: ab}, l: ..5}}
  small: {points: 15, values: {l: ..50}}
  medium: {points: 17, values: {l: ..200}}
  full: {points: 20}
