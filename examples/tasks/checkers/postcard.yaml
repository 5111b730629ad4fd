passes: 2
