version: 1
autoencoder: error
