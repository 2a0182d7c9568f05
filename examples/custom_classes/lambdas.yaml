# yaml-language-server: $schema=../../schemas/schema.json
# SameDiff lambdas that cannot be captured: DL4J cannot load an anonymous class, and the code of the other is lost.
version: 1
ops:
  - name: square_plus_one
    summary: x * x + 1
    inputs: [x]
    dl4j_class:
      layer: GenCustom$1
      gives: same
      mask: keep
    lower: x * x + 1

  - name: scale_down
    summary: 0.17 times x
    inputs: [x]
    dl4j_class:
      layer: G$Scale
      gives: same
      mask: keep
    lower: 0.17 * x
