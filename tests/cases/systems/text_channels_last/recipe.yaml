version: 1
before:
  - text: {vectors: vectors.zip, tokenizer: whitespace, unknown_words: unk_vector}
