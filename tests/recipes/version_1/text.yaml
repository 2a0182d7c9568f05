# Written for format version 1. Never edit it: every release must open it as it is.
version: 1
before:
  - text:
      vectors: ../../../examples/text/vectors.zip
      tokenizer: common
      unknown_words: drop
      unit_vectors: true
      max_tokens: 256
      feed: sequence
after:
  - last_step: {}
  - labels: {names: [negative, positive]}
