version: 1
before:
  - text: {vectors: vectors.zip, tokenizer: lowercase, unknown_words: drop}
after:
  - last_step: {}
