# Complex numbers, which a converted model holds as two real tensors. The entry `complex_Op` stands in for TensorFlow's
# `Op` where that meets one. lowering/complex_values.py lists the ops that need none, since they treat both parts alike.
version: 1
ops:
  - name: as_complex
    internal: true
    summary: the complex tensor with these parts, which have one shape
    inputs: [real, imaginary]
    tensorflow:
      - Complex(real, imaginary, *, Tout=None): as_complex(broadcast_like(real, imaginary), broadcast_like(imaginary, real))
    lower: {python: tensorflow.as_complex}
    examples: &binary ["parts_of(op(floats(2, 3), floats(2, 3)))"]

  - name: parts_of
    internal: true
    summary: the real and the imaginary part, also of a real tensor
    inputs: [z]
    tensorflow:
      - Real(z, *, Tout=None): parts_of(z)[0]
      - Imag(z, *, Tout=None): parts_of(z)[1]
      - Angle(z, *, Tout=None): tf_atan2(*parts_of(z)[::-1])
      - ComplexAbs(z, *, Tout=None): magnitude(*parts_of(z))
    lower: {python: tensorflow.parts_of}

  - name: magnitude
    internal: true
    summary: the root of the sum of two squares, which themselves may be too large or too small for the dtype
    inputs: [x, y]
    lower: |
      larger, smaller = maximum(abs(x), abs(y)), minimum(abs(x), abs(y))
      larger * sqrt(1 + square(smaller / where(larger == 0, 1, larger)))

  - name: complex_Cast
    internal: true
    summary: z in another dtype; a real one keeps the real part
    inputs: [z]
    args:
      DstT: str
      Truncate: bool = False
    lower: |
      assert not Truncate, "ONNX's Cast rounds to a narrower float, and cannot truncate"
      real, imaginary = parts_of(z)
      of_parts = "float32" if DstT == "complex64" else widest_float() if DstT == "complex128" else None
      assert DstT != "bool", "a complex number cannot be cast to bool"
      as_complex(tensor(real, of_parts), tensor(imaginary, of_parts)) if of_parts else cast(real, to=DstT)
    examples: ["parts_of(op(floats(2, 3), DstT='complex128'))"]

  - name: complex_Conj
    internal: true
    summary: z with its imaginary part negated
    inputs: [z]
    lower: as_complex(parts_of(z)[0], -parts_of(z)[1])
    examples: &unary ["parts_of(op(as_complex(floats(2, 3), floats(2, 3))))"]

  - name: complex_ConjugateTranspose
    internal: true
    summary: the conjugate of z with its axes permuted
    inputs: [z, perm]
    lower: as_complex(*[permuted(each, perm) for each in parts_of(complex_Conj(z))])
    examples: ["parts_of(op(floats(2, 3), [1, 0]))"]

  - name: complex_Mul
    internal: true
    summary: the product of complex numbers
    inputs: [z, w]
    lower: |
      a, b, c, d = *parts_of(z), *parts_of(w)
      as_complex(a * c - b * d, a * d + b * c)
    examples: *binary

  - name: complex_Square
    internal: true
    summary: z times z
    inputs: [z]
    lower: complex_Mul(z, z)
    examples: *unary

  - name: complex_RealDiv
    internal: true
    summary: the quotient of complex numbers
    inputs: [z, w]
    lower: |
      length = magnitude(*parts_of(w))
      turned = complex_Mul(z, as_complex(parts_of(w)[0] / length, -parts_of(w)[1] / length))
      as_complex(*[each / length for each in parts_of(turned)])
    examples: ["parts_of(op(floats(2, 3), floats(2, 3, low=1)))"]

  - name: complex_Div
    internal: true
    summary: the quotient of complex numbers
    inputs: [z, w]
    lower: complex_RealDiv(z, w)
    examples: ["parts_of(op(floats(2, 3), floats(2, 3, low=1)))"]

  - name: complex_Exp
    internal: true
    summary: e to a complex power
    inputs: [z]
    lower: |
      real, imaginary = parts_of(z)
      as_complex(exp(real) * cos(imaginary), exp(real) * sin(imaginary))
    examples: *unary

  - name: complex_Log
    internal: true
    summary: the principal logarithm
    inputs: [z]
    lower: as_complex(log(magnitude(*parts_of(z))), tf_atan2(*parts_of(z)[::-1]))
    examples: *unary

  - name: complex_BatchMatMulV2
    internal: true
    summary: the product of complex matrices, or of their conjugate transposes
    inputs: [z, w]
    args:
      adj_x: bool = False
      adj_y: bool = False
    lower: |
      a, b = [swap_last(each) for each in parts_of(complex_Conj(z))] if adj_x else parts_of(z)
      c, d = [swap_last(each) for each in parts_of(complex_Conj(w))] if adj_y else parts_of(w)
      as_complex(a @ c - b @ d, a @ d + b @ c)
    examples: ["parts_of(op(floats(2, 3), floats(2, 3), adj_y=True))"]

  - name: complex_MatMul
    internal: true
    summary: the product of two complex matrices, or of their transposes
    inputs: [z, w]
    args:
      transpose_a: bool = False
      transpose_b: bool = False
    lower: |
      left, right = complex_Conj(z) if transpose_a else z, complex_Conj(w) if transpose_b else w
      complex_BatchMatMulV2(left, right, adj_x=transpose_a, adj_y=transpose_b)
    examples: ["parts_of(op(floats(2, 3), floats(2, 3), transpose_b=True))"]
