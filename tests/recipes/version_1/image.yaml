# Written for format version 1. Never edit it: every release must open it as it is.
version: 1
before:
  - image:
      height: 16
      width: 16
      channels: 3
      center_crop: false
      rgb: no
      input: input
  - scale: {range: [0, 1.0], bits: 8}
  - scale: {means: [0, 0, 0]}
after:
  - labels:
      file: labels.txt
      output: output
