version: 1
before:
  - text: {vectors: vectors.zip, unknown_words: drop, unit_vectors: false, sentences_along_height: false}
