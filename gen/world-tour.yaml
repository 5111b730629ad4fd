count: 50
cases:
  bonus-decides: {generator: bonus_decides, args: {players: 5, problems: 6}, count: 2}
  bonus-decides-full: {generator: bonus_decides, args: {players: 100, problems: 100}}
  needs-everything: {generator: needs_everything, args: {players: 3, problems: 4}}
  needs-everything-full: {generator: needs_everything, args: {players: 100, problems: 100}}
