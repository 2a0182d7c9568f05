version: 1
before:
  - scale: {range: [0, 1]}
autoencoder: error
