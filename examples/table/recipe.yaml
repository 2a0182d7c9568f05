version: 1
before:
  - table: {transform: transform.json, label_column: verdict}
after:
  - labels: {names: [ok, review, fraud]}
