# yaml-language-server: $schema=../../schemas/schema.json
version: 1
ops:
  - name: signed_log
    summary: sign(x) * log(1 + gain * abs(x))
    inputs: [x]
    args:
      gain: float
    dl4j_class:
      preprocessor: com.acme.Own$SignedLog
      gives: same
      mask: keep
    lower: sign(x) * log(1 + gain * abs(x))
    # The slope at 0 is gain, where the product of the factors' slopes would be 0.
    gradient:
      x: grad * gain / (1 + gain * abs(x))
