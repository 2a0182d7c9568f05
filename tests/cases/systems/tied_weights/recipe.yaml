version: 1
autoencoder: reconstruct
