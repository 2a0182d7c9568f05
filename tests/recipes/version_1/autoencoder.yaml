# Written for format version 1. Never edit it: every release must open it as it is.
{version: 1, autoencoder: {mode: error, input: input, output: output}}
