version: 1
before:
  - scale: {minmax: [normalizer.0.bin, normalizer.1.bin, normalizer.2.bin, normalizer.3.bin], to: [-1, 2]}
