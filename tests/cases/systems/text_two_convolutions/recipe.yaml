version: 1
before:
  - text: {vectors: vectors.zip, unknown_words: drop, unit_vectors: true, feed: image}
