# Written for format version 1. Never edit it: every release must open it as it is.
version: 1
before:
  - table:
      transform: ../../../examples/table/transform.json
      label_column: verdict
after:
  - labels: {names: [ok, review, fraud]}
