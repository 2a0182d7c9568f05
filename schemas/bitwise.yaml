# Ops on the bits of integers.
version: 1
ops:
  - name: bitwise_and
    summary: the bits that both x and y have
    ids: {custom: 2960527077425280930}
    inputs: [x, y]
    ignores: ["bArgs[0]"]
    tensorflow: [BitwiseAnd]
    onnx: null
    lower: BitwiseAnd(x, like(y, x))
    gradient: zero
    examples: &integers
      - op(ints(2, 3, low=-9, high=99), ints(3))
      - op(ints(2, 3, dtype="uint8"), ints(3, dtype="uint8"))
      - op(ints(2, 3, low=-9, dtype="int64"), ints(3, dtype="int64"))

  - name: bitwise_or
    summary: the bits that x or y has
    ids: {custom: -619411158224084635}
    inputs: [x, y]
    ignores: ["bArgs[0]"]
    tensorflow: [BitwiseOr]
    onnx: null
    lower: BitwiseOr(x, like(y, x))
    gradient: zero
    examples: *integers

  - name: bitwise_xor
    summary: the bits in which x and y differ
    ids: {custom: -2146918007435345206}
    inputs: [x, y]
    ignores: ["bArgs[0]"]
    tensorflow: [BitwiseXor]
    onnx: null
    lower: BitwiseXor(x, like(y, x))
    gradient: zero
    examples: *integers

  - name: toggle_bits
    summary: x with every bit flipped
    ids: {custom: -531807053657281001}
    inputs: [x]
    tensorflow: [Invert]
    onnx: null
    lower: like(-1 if lowest(x) < 0 else highest(x), x) - x
    fused: BitwiseNot(x)
    gradient: zero
    examples: ["op(ints(2, 3, low=-9))"]

  - name: shift_bits
    summary: x shifted left
    ids: {custom: -615303740326518311}
    inputs: [x, count]
    ignores: ["bArgs[0]"]
    tensorflow:
      - LeftShift(x, count): shift_bits(x, minimum(maximum(count, 0), bit_width(x) - 1))
    onnx: null
    lower: shifted_unsigned(x, count, direction="LEFT")
    gradient: zero
    notes: &counts
      - The count is taken modulo 32, or 64 for 64-bit types, as ND4J on x86 does. TensorFlow clamps it to the width.
    examples: *integers

  - name: rshift_bits
    summary: x shifted right, keeping its sign
    ids: {custom: -4007241368667109438}
    inputs: [x, count]
    ignores: ["bArgs[0]", "dArgs[0]"]
    tensorflow:
      - RightShift(x, count): rshift_bits(x, minimum(maximum(count, 0), bit_width(x) - 1))
    onnx: null
    lower: |
      # ONNX shifts only unsigned types, so a negative number is shifted as its complement.
      negative = like(x < 0, x)
      flip = 1 - 2 * negative
      (shifted_unsigned(x, count, direction="RIGHT") if lowest(x) == 0 else
       shifted_unsigned(x * flip - negative, count, direction="RIGHT") * flip - negative)
    gradient: zero
    notes: *counts
    examples: *integers

  - name: cyclic_shift_bits
    summary: x rotated left
    ids: {custom: 2242962525028473834}
    inputs: [x, count]
    tensorflow: null
    onnx: null
    lower: bitwise_or(shift_bits(x, count), rshift_bits(x, bit_width(x) - count))
    gradient: zero
    notes: &sign_fills
      - ND4J's right shift fills with the sign bit here too, so a negative x is not truly rotated.
    examples: *integers

  - name: cyclic_rshift_bits
    summary: x rotated right
    ids: {custom: 6641007269357208993}
    inputs: [x, count]
    tensorflow: null
    onnx: null
    lower: bitwise_or(rshift_bits(x, count), shift_bits(x, bit_width(x) - count))
    gradient: zero
    notes: *sign_fills
    examples: *integers

  - name: shifted_unsigned
    summary: the bits of x shifted LEFT or RIGHT, with zeros coming in
    internal: true
    inputs: [x, count]
    args:
      direction: str
    lower: |
      assert is_integer(x), f"it shifts integers, not {dtype(x)}"
      # C widens the narrow types to 32 bits first.
      width, unsigned = (64, "uint64") if "64" in dtype(x) else (32, "uint32")
      places = Mod(tensor(tensor(count), unsigned), width)
      like(BitShift(tensor(x, unsigned), places, direction=direction), x)
    gradient: zero
    examples: ['op(ints(2, 3), ints(3), direction="LEFT")']

  - name: bit_width
    summary: the number of bits in the dtype of x, as a scalar of that dtype
    internal: true
    inputs: [x]
    lower: tensor(64 if "64" in dtype(x) else 32 if "32" in dtype(x) else 16 if "16" in dtype(x) else 8, dtype(x))
    gradient: zero
    examples: ["ints(2) + op(ints(2))"]

  - name: bits_hamming_distance
    summary: the number of bits in which two tensors differ
    ids: {custom: -6574392283156495482}
    inputs: [x, y]
    tensorflow: null
    onnx: null
    lower: {python: bits.hamming_distance}
    gradient: zero
    notes:
      - ND4J widens to 64 bits first, so -1 and 0 are 64 apart in any signed type.
    examples: ["op(ints(2, 3, low=-9), ints(2, 3))"]

  - name: compare_and_bitpack
    summary: x > threshold, with eight results along the last axis in each byte, the first on top
    ids: {custom: 4194624080709508847}
    inputs: [x, threshold]
    tensorflow: [CompareAndBitpack]
    onnx: null
    lower: |
      assert (static(x)[-1] or 0) % 8 == 0, "the size of its last axis must be a multiple of 8"
      above = x if dtype(x) == "bool" else x > like(threshold, x)
      octets = view(tensor(above, "int32"), dims(x)[:-1] + [dim(x, -1) // 8, 8])
      tensor(sum_over(octets * [128, 64, 32, 16, 8, 4, 2, 1], axes=[-1]), "uint8")
    gradient: zero
    notes:
      - beta7 does not pack, and gives a byte for each element. Here its files are packed too.
    examples: ["op(floats(2, 16), 0.5)"]

  - name: bitcast
    aliases: [BitCast]
    summary: the bytes of x read as another dtype; a last axis comes or goes where the widths differ
    ids: {custom: -2479385485911951259}
    inputs: [x]
    args:
      to: dtype = iArgs[0] | dArgs[0] -- the result's dtype
    tensorflow:
      - Bitcast(x, *, type): bitcast(x, to=type)
    onnx: null
    lower: {python: bits.bitcast}
    gradient: none
    notes:
      - Below opset 26 a float's bits are found by arithmetic. That is exact, except that a NaN loses its sign and payload.
      - With --float32, a bitcast from or to a float type is refused, since that option changes their widths.
    examples:
      - op(floats(2, 3), to="int32")
      - op(ints(2, 2), to="float64")
      - op(floats(2), to="uint8")
