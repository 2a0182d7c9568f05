version: 1
autoencoder: decode
