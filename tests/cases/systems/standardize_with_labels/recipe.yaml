version: 1
before:
  - scale: {standardize: [normalizer.0.bin, normalizer.1.bin, normalizer.2.bin, normalizer.3.bin]}
