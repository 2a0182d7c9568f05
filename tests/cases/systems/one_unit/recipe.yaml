version: 1
after:
  - labels: {names: [low, high]}
