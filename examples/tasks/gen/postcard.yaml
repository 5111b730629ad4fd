count: 16
