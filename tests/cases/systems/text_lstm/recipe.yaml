version: 1
before:
  - text: {vectors: vectors.zip, unknown_words: unk_vector, max_tokens: 7}
after:
  - last_step: {}
