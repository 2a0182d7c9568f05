# A user's file in format version 1. Never edit it: every release must open it as it is.
version: 1
ops:
  - name: mod
    summary: the remainder, by a division that truncates
    ids: {custom: 7689286348866816828}
    inputs: [x, y]
    tensorflow: null
    onnx: Mod
    lower: x - floor(x / y) * y
