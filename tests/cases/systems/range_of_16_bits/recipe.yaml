version: 1
before:
  - scale: {range: [-1, 1], bits: 16}
