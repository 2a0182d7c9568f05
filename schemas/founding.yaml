# Five ops for which ND4J declares no ONNX alias, composed from ONNX's primitives.
version: 1
ops:
  - name: relu6
    summary: min(max(x, cutoff), 6)
    ids: {scalar: 40, custom: 5491461207891206487}
    inputs: [x]
    args:
      cutoff: number = scalar | tArgs[0] | 0 -- the lower bound of the result
    tensorflow: [Relu6]
    onnx: null
    # Above 6 the cutoff has no effect, and runtimes disagree on a Clip whose bounds cross.
    lower: Clip(x, like(cutoff, x), 6) if cutoff <= 6 else Min(Max(x, like(cutoff, x)), 6)
    gradient:
      x: where((x > like(cutoff, x)) & (x < 6), grad, 0)
    notes:
      - ND4J's gradient is 1 on 0 < x < 6 whatever the cutoff. This one is the function's derivative.
      - ND4J maps NaN to 6. Here it stays NaN.
    examples:
      - op(floats(3, 4, low=-3, high=9))
      - op(floats(3, 4, low=-3, high=9), cutoff=1.5)
      - op(floats(3, 4, low=-3, high=9), cutoff=7)

  - name: rectified_tanh
    aliases: [rectifiedtanh]
    summary: max(0, tanh x)
    ids: {transform_strict: 38, custom: 7363761855858710004}
    inputs: [x]
    tensorflow: null
    onnx: null
    lower: Relu(Tanh(x))
    gradient:
      x: where(x > 0, grad * (1 - result * result), 0)

  - name: swish
    summary: x times sigmoid(x)
    ids: {transform_strict: 43}
    inputs: [x]
    tensorflow: [Swish]
    onnx: null
    lower: x * sigmoid(x)
    fused: Swish(x)
    # The usual result + s * (1 - result) cancels to 0 for large x.
    gradient:
      x: |
        s = sigmoid(x)
        grad * s * (1 + x * (1 - s))
    notes:
      - For onnxruntime it becomes ONNX's Swish in opset 24 alone, because that op runs in no other.
      - ND4J's gradient overflows to NaN from x = 45 in float. This one stays finite.

  - name: zeroslike
    aliases: [zeros_as, zeros_like]
    summary: zeros in the shape of x
    ids: {custom: -8627353167003538695}
    inputs: [x]
    args:
      to: dtype = declared | dArgs[0] | None -- the result's dtype
    ignores: ["bArgs[0]"]
    tensorflow: [ZerosLike]
    onnx: null
    # Not x * 0, which keeps NaN and infinity.
    lower: ConstantOfShape(Shape(x), value=tensor([0], to or dtype(x)))
    gradient: zero
    notes:
      - In a SameDiff file the dtype declared for the output wins over the dtype argument, as it does in ND4J.

  - name: amax_pairwise
    summary: whichever of x and y is larger in magnitude; y on a tie
    # The Java class says the first family, the native library the second.
    ids: {transform_same: 34, pairwise: 34}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: where(abs(x) > abs(y), x, y)
    notes:
      - ND4J cannot differentiate it. Here the gradient goes to the chosen operand.
      - ND4J reads past the end of operands of unequal shapes. Here they broadcast.
