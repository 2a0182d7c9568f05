# DataVec's transforms of numbers and arrays. docs/tables.md describes the key `datavec`.
version: 1
ops:
  - name: datavec_to_double
    summary: each cell as a double
    internal: true
    datavec: {class: ConvertToDouble, reads: {columnName: double}, gives: Double}
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_to_float
    summary: each cell as a float
    internal: true
    datavec: {class: ConvertToFloat, reads: {columnName: float}, gives: Float}
    inputs: [x]
    lower: x
    notes:
      - DataVec throws on a DoubleWritable, through a wrong cast. Here it is rounded to a float.
    examples:
      - op(floats(3))

  - name: datavec_to_integer
    summary: each cell as an int
    internal: true
    datavec: {class: ConvertToInteger, reads: {columnName: int}, gives: Integer}
    inputs: [x]
    lower: x
    examples:
      - op(ints(3))

  - name: datavec_parse_doubles
    summary: every text cell of the table as a double
    internal: true
    datavec: ParseDoubleTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_double_math
    summary: arithmetic between each double and a number
    internal: true
    datavec: {class: DoubleMathOpTransform, reads: {columnName: double}, gives: Double}
    inputs: [x]
    args:
      mathOp: str
      scalar: float
    lower: java_arithmetic(x, like(scalar, x), mathOp=mathOp)
    examples:
      - op(floats(3, low=1), mathOp="Add", scalar=2)

  - name: datavec_double_columns_math
    summary: a last column, from arithmetic between columns of doubles
    internal: true
    datavec: {class: DoubleColumnsMathOpTransform, reads: {columns: double}, gives: Double, into: newColumnName}
    inputs: [xs...]
    args:
      mathOp: str
    lower: total(xs) if mathOp == "Add" else prod(xs) if mathOp == "Multiply" else java_arithmetic(*xs, mathOp=mathOp)
    examples:
      - op(floats(3, low=1), floats(3, low=1), mathOp="Subtract")

  - name: datavec_double_function
    summary: a function of each double
    internal: true
    datavec: {class: DoubleMathFunctionTransform, reads: {columnName: double}, gives: Double, keeps_limits: true}
    inputs: [x]
    args:
      mathFunction: str
    lower: java_function(x, name=mathFunction)
    examples:
      - op(floats(3), mathFunction="SIN")

  - name: datavec_float_math
    summary: arithmetic between each float and a number
    internal: true
    datavec: {class: FloatMathOpTransform, reads: {columnName: float}, gives: Float}
    inputs: [x]
    args:
      mathOp: str
      scalar: float
    lower: java_arithmetic(x, like(scalar, x), mathOp=mathOp)
    examples:
      - op(floats(3, low=1), mathOp="Add", scalar=2)

  - name: datavec_float_columns_math
    summary: a last column, from arithmetic between columns of floats
    internal: true
    datavec: {class: FloatColumnsMathOpTransform, reads: {columns: float}, gives: Float, into: newColumnName}
    inputs: [xs...]
    args:
      mathOp: str
    lower: total(xs) if mathOp == "Add" else prod(xs) if mathOp == "Multiply" else java_arithmetic(*xs, mathOp=mathOp)
    examples:
      - op(floats(3, low=1), floats(3, low=1), mathOp="Subtract")

  - name: datavec_float_function
    summary: a function of each float
    internal: true
    datavec: {class: FloatMathFunctionTransform, reads: {columnName: float}, gives: Float, keeps_limits: true}
    inputs: [x]
    args:
      mathFunction: str
    lower: like(java_function(tensor(x, widest_float()), name=mathFunction), x)
    examples:
      - op(floats(3), mathFunction="SIN")

  - name: datavec_integer_math
    summary: arithmetic between each int and a number
    internal: true
    datavec: {class: IntegerMathOpTransform, reads: {columnName: int}, gives: Integer, throws: it divides by zero}
    inputs: [x]
    args:
      mathOp: str
      scalar: int
    lower: |
      by_zero = scalar == 0 and mathOp in ["Divide", "Modulus"]
      java_arithmetic(x, like(scalar, x), mathOp=mathOp), x == 0 if mathOp == "ReverseDivide" else full(dims(x), value=by_zero, to="bool")
    examples:
      - op(ints(3, low=1), mathOp="Add", scalar=2)

  - name: datavec_integer_columns_math
    summary: a last column, from arithmetic between columns of ints
    internal: true
    datavec:
      class: IntegerColumnsMathOpTransform
      reads: {columns: int}
      gives: Integer
      into: newColumnName
      throws: it divides by zero
    inputs: [xs...]
    args:
      mathOp: str
    lower: |
      y = total(xs) if mathOp == "Add" else prod(xs) if mathOp == "Multiply" else java_arithmetic(*xs, mathOp=mathOp)
      y, xs[-1] == 0 if mathOp in ["Divide", "Modulus"] else full(dims(y), value=0, to="bool")
    examples:
      - op(ints(3, low=1), ints(3, low=1), mathOp="Subtract")

  - name: datavec_long_math
    summary: arithmetic between each long and a number
    internal: true
    datavec: {class: LongMathOpTransform, reads: {columnName: long}, gives: Long, throws: it divides by zero}
    inputs: [x]
    args:
      mathOp: str
      scalar: int
    lower: |
      by_zero = scalar == 0 and mathOp in ["Divide", "Modulus"]
      java_arithmetic(x, like(scalar, x), mathOp=mathOp), x == 0 if mathOp == "ReverseDivide" else full(dims(x), value=by_zero, to="bool")
    examples:
      - op(ints(3, low=1), mathOp="Add", scalar=2)

  - name: datavec_long_columns_math
    summary: a last column, from arithmetic between columns of longs
    internal: true
    datavec:
      class: LongColumnsMathOpTransform
      reads: {columns: long}
      gives: Long
      into: newColumnName
      throws: it divides by zero
    inputs: [xs...]
    args:
      mathOp: str
    lower: |
      y = total(xs) if mathOp == "Add" else prod(xs) if mathOp == "Multiply" else java_arithmetic(*xs, mathOp=mathOp)
      y, xs[-1] == 0 if mathOp in ["Divide", "Modulus"] else full(dims(y), value=0, to="bool")
    examples:
      - op(ints(3, low=1), ints(3, low=1), mathOp="Subtract")

  - name: datavec_min_max
    summary: maps one range onto another, and NaN to 0
    internal: true
    datavec: {class: MinMaxNormalizer, reads: {columnName: double}, gives: Double}
    inputs: [x]
    args:
      min: float
      max: float
      newMin: float
      newMax: float
    lower: where(isnan(x), 0, like(newMax - newMin, x) / (max - min) * (x - min) + newMin)
    examples:
      - op(floats(3), min=-2, max=2, newMin=0, newMax=1)

  - name: datavec_standardize
    summary: (x - mean) / stdev
    internal: true
    datavec: {class: StandardizeNormalizer, reads: {columnName: double}, gives: Double, keeps_limits: true}
    inputs: [x]
    args:
      mean: float
      stdev: float
    lower: (x - mean) / stdev
    examples:
      - op(floats(3), mean=1, stdev=2)

  - name: datavec_subtract_mean
    summary: x - mean
    internal: true
    datavec: {class: SubtractMeanNormalizer, reads: {columnName: double}, gives: Double, keeps_limits: true}
    inputs: [x]
    args:
      mean: float
    lower: x - mean
    examples:
      - op(floats(3), mean=1)

  - name: datavec_log2
    summary: scalingFactor * log2((x - min) / (mean - min) + 1), and 0 for NaN
    internal: true
    datavec: {class: Log2Normalizer, reads: {columnName: double}, gives: Double}
    inputs: [x]
    args:
      columnMean: float
      columnMin: float
      scalingFactor: float
    lower: where(isnan(x), 0, scalingFactor * (log((x - columnMin) / (columnMean - columnMin) + 1) / log(2)))
    examples:
      - op(floats(3, low=0), columnMean=1, columnMin=0, scalingFactor=0.5)

  - name: datavec_array_math
    summary: arithmetic between each array and a number
    internal: true
    datavec: {class: NDArrayScalarOpTransform, reads: {columnName: array}, gives: NDArray}
    inputs: [x]
    args:
      mathOp: str
      scalar: float
    lower: java_arithmetic(x, like(scalar, x), mathOp=mathOp)
    examples:
      - op(floats(2, 3), mathOp="Add", scalar=2)

  - name: datavec_array_columns_math
    summary: a last column, from arithmetic between columns of arrays
    internal: true
    datavec: {class: NDArrayColumnsMathOpTransform, reads: {columns: array}, gives: NDArray, into: newColumnName}
    inputs: [xs...]
    args:
      mathOp: str
    lower: |
      assert mathOp != "Modulus", "DataVec has no Modulus between arrays"
      total(xs) if mathOp == "Add" else prod(xs) if mathOp == "Multiply" else java_arithmetic(*xs, mathOp=mathOp)
    examples:
      - op(floats(2, 3), floats(2, 3), mathOp="Subtract")

  - name: datavec_array_function
    summary: a function of each element of an array
    internal: true
    datavec: {class: NDArrayMathFunctionTransform, reads: {columnName: array}, gives: NDArray}
    inputs: [x]
    args:
      mathFunction: str
    lower: |
      assert mathFunction not in ["COSH", "SINH"], f"DataVec has no {mathFunction} of arrays"
      java_function(x, name=mathFunction)
    examples:
      - op(floats(2, 3), mathFunction="SIN")

  - name: datavec_array_distance
    summary: a last column, of the distance between two arrays
    internal: true
    datavec:
      class: NDArrayDistanceTransform
      reads: {firstCol: array, secondCol: array}
      gives: Double
      into: newColumnName
    inputs: [x, y]
    args:
      distance: str
    lower: |
      assert distance in ["COSINE", "EUCLIDEAN", "MANHATTAN"], f"DataVec has no distance {distance}"
      cosine = sum_over(x * y, axes=[1]) / (sqrt(sum_over(x * x, axes=[1])) * sqrt(sum_over(y * y, axes=[1])))
      euclidean, manhattan = sqrt(sum_over((x - y) * (x - y), axes=[1])), sum_over(abs(x - y), axes=[1])
      cosine if distance == "COSINE" else euclidean if distance == "EUCLIDEAN" else manhattan
    notes:
      - COSINE is the similarity, not a distance.
    examples:
      - op(floats(2, 3), floats(2, 3), distance="EUCLIDEAN")
