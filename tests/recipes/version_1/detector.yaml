# Written for format version 1. Never edit it: every release must open it as it is.
version: 1
after:
  - boxes: {threshold: 0.45, overlap: 0.1}
  - labels: {names: [a, b]}
