# Changes of dtype and of precision.
version: 1
ops:
  - name: cast
    aliases: [Cast]
    summary: x in another dtype; floats are truncated to integers
    ids: {custom: null}
    inputs: [x]
    args:
      to: dtype = iArgs[0] | dArgs[0]
    tensorflow:
      - Cast(x, *, DstT, SrcT=None, Truncate=False): |
          narrows = is_float(x) and is_float(DstT) and highest(DstT) < highest(x)
          assert not (Truncate and narrows), "ONNX's Cast rounds to a narrower float, and cannot truncate"
          cast(x, to=DstT)
    onnx: null
    lower: |
      assert (to == "string") == (dtype(x) == "string"), "runtimes differ in how they write and read numbers as text"
      tensor(x, to)
    examples:
      - op(floats(2, 3), to="float64")
      - op(ints(2, 3), to="bool")
