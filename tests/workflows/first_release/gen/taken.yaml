count: 33
