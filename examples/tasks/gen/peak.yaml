count: 12
