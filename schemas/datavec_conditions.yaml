# DataVec's conditions and filters. A filter gives the rows that it removes.
version: 1
ops:
  - name: datavec_if_double
    summary: compares each double with a number or a set
    internal: true
    datavec: {class: DoubleColumnCondition, reads: {columnName: double}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: float = None
      set: floats = None
    lower: java_compare(x, op=op, value=value, set=set)
    examples:
      - op(floats(3), op="LessThan", value=1)

  - name: datavec_if_float
    summary: compares each float with a number or a set
    internal: true
    datavec: {class: FloatColumnCondition, reads: {columnName: float}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: float = None
      set: floats = None
    lower: java_compare(x, op=op, value=value, set=set)
    examples:
      - op(floats(3), op="LessThan", value=1)

  - name: datavec_if_integer
    summary: compares each int with a number or a set
    internal: true
    datavec: {class: IntegerColumnCondition, reads: {columnName: int}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: int = None
      set: ints = None
    lower: java_compare(x, op=op, value=value, set=set)
    examples:
      - op(ints(3), op="LessThan", value=1)

  - name: datavec_if_long
    summary: compares each long with a number or a set
    internal: true
    datavec: {class: LongColumnCondition, reads: {columnName: long}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: int = None
      set: ints = None
    lower: java_compare(x, op=op, value=value, set=set)
    examples:
      - op(ints(3), op="LessThan", value=1)

  - name: datavec_if_time
    summary: compares each time with a number or a set
    internal: true
    datavec: {class: TimeColumnCondition, reads: {columnName: long}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: int = None
      set: ints = None
    lower: java_compare(x, op=op, value=value, set=set)
    examples:
      - op(ints(3), op="LessThan", value=1)

  - name: datavec_if_string
    summary: compares each text with another or a set
    internal: true
    datavec: {class: StringColumnCondition, reads: {columnName: text}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: str = None
      set: any = None
    lower: java_compare_text(x, op=op, value=value, set=set)
    examples:
      - op(given(["a b", ""]), op="Equal", value="a b")

  - name: datavec_if_categorical
    summary: compares each category with another or a set
    internal: true
    datavec: {class: CategoricalColumnCondition, reads: {columnName: text}, gives: condition}
    inputs: [x]
    args:
      op: str
      value: str = None
      set: any = None
    lower: java_compare_text(x, op=op, value=value, set=set)
    examples:
      - op(given(["a b", ""]), op="Equal", value="a b")

  - name: datavec_if_nan
    summary: whether each number is NaN
    internal: true
    datavec: {class: NaNColumnCondition, reads: {columnName: double}, gives: condition}
    inputs: [x]
    lower: isnan(x)
    examples:
      - op(floats(3))

  - name: datavec_if_infinite
    summary: whether each number is infinite
    internal: true
    datavec: {class: InfiniteColumnCondition, reads: {columnName: double}, gives: condition}
    inputs: [x]
    lower: isinf(x)
    examples:
      - op(floats(3))

  - name: datavec_if_matches
    summary: whether the whole of each text matches a pattern
    internal: true
    datavec: StringRegexColumnCondition
    inputs: [x]
    args:
      pattern: str -- Java's pattern, rewritten for RE2
    lower: matches_text(x, pattern=pattern)
    examples:
      - op(given(["a b", ""]), pattern="a.*")

  - name: datavec_if_true
    summary: each boolean cell
    internal: true
    datavec: BooleanColumnCondition
    inputs: [x]
    lower: x
    examples:
      - op(bools(3))

  - name: datavec_if_invalid
    summary: whether the column's type and limits forbid each cell
    internal: true
    datavec: InvalidValueColumnCondition
    inputs: [valid]
    lower: ~valid
    notes:
      - NaN is a valid number, even without allowNaN.
    examples:
      - op(bools(3))

  - name: datavec_if_null
    summary: whether each cell is a NullWritable, which no input is
    internal: true
    datavec: NullWritableColumnCondition
    inputs: [is_null]
    lower: is_null
    examples:
      - op(bools(3))

  - name: datavec_always
    summary: holds in every row
    internal: true
    datavec: TrivialColumnCondition
    inputs: [rows]
    lower: full(dims(rows), value=1, to="bool")
    examples:
      - op(given([0, 1]))

  - name: datavec_logic
    summary: AND, OR, XOR or NOT of conditions
    internal: true
    datavec: BooleanCondition
    inputs: [x, y=None]
    args:
      type: str
    lower: ~x if type == "NOT" else x & y if type == "AND" else x | y if type == "OR" else x ^ y
    notes:
      - AND and OR stop at the first condition that decides, so a later one cannot fail that row.
    examples:
      - op(bools(3), bools(3), type="AND")

  - name: datavec_filter
    summary: removes the rows that meet a condition
    internal: true
    datavec: ConditionFilter
    inputs: [condition]
    lower: condition
    examples:
      - op(bools(3))

  - name: datavec_filter_invalid
    summary: removes the rows with a cell that its column's type and limits forbid
    internal: true
    datavec: FilterInvalidValues
    inputs: [valid]
    lower: ~valid
    notes:
      - The label column is not checked, since the model is not given it.
    examples:
      - op(bools(3))

  - name: datavec_filter_width
    summary: removes the rows with a wrong number of cells, which no input has
    internal: true
    datavec: InvalidNumColumns
    inputs: [rows]
    lower: full(dims(rows), value=0, to="bool")
    examples:
      - op(given([0, 1]))
