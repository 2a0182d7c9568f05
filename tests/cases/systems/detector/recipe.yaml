version: 1
after:
  - boxes: {threshold: 0.45, overlap: 0.1}
  - labels: {names: [a, b]}
