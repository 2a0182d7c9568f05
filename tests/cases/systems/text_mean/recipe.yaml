version: 1
before:
  - text: {vectors: vectors.zip, unknown_words: drop}
