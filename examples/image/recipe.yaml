version: 1
before:
  - image: {height: 16, width: 16, channels: 3}
  - scale: {range: [0, 1]}
after:
  - labels: {names: [stop, go, yield]}
