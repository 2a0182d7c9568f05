version: 1
before:
  - image: {height: 6, width: 7, channels: 3, rgb: true}
