# DataVec's transforms of text and categories. docs/tables.md describes the key `datavec`.
version: 1
ops:
  - name: datavec_string_to_categorical
    summary: declares the categories of a column, without checking its cells
    internal: true
    datavec: StringToCategoricalTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_to_string
    summary: each cell as text
    internal: true
    datavec: {class: ConvertToString, reads: {columnName: text}, gives: String}
    inputs: [x]
    lower: x
    examples:
      - op(given(["a b", ""]))

  - name: datavec_category_index
    summary: each category's index, and the rows with an unknown one
    internal: true
    datavec: CategoricalToIntegerTransform
    inputs: [x]
    args:
      stateNames: any
    lower: |
      index = look_up(x, keys=stateNames)
      tensor(index, "int32"), index < 0
    examples:
      - op(given(["a b", ""]), stateNames=["", "a b"])

  - name: datavec_category_one_hot
    summary: a column of 0 and 1 for each category, and the rows with an unknown one
    internal: true
    datavec: CategoricalToOneHotTransform
    inputs: [x]
    args:
      stateNames: any
    lower: |
      index = look_up(x, keys=stateNames)
      tensor(add_axes(index, axes=[1]) == iota(len(stateNames)), "int32"), index < 0
    examples:
      - op(given(["a b", ""]), stateNames=["", "a b"])

  - name: datavec_integer_one_hot
    summary: a column of 0 and 1 for each integer of a range, and the rows outside it
    internal: true
    datavec: IntegerToOneHotTransform
    inputs: [x]
    args:
      minValue: int
      maxValue: int
    lower: tensor(add_axes(x, axes=[1]) == iota(maxValue - minValue + 1) + minValue, "int32"), (x < minValue) | (x > maxValue)
    examples:
      - op(ints(3), minValue=0, maxValue=4)

  - name: datavec_integer_to_category
    summary: the category that each integer stands for, and the rows that have none
    internal: true
    datavec: IntegerToCategoricalTransform
    inputs: [x]
    args:
      numbers: ints
      stateNames: any
    lower: |
      index = ml.LabelEncoder(tensor(x, "int64"), keys_int64s=numbers, values_int64s=span(len(numbers)), default_int64=-1)
      take(tensor(stateNames), greatest(index, 0)), index < 0
    examples:
      - op(ints(3), numbers=[0, 1], stateNames=["a", "b"])

  - name: datavec_first_digit
    summary: the first digit of each cell's text, or Other, and the rows that have none
    internal: true
    datavec: FirstDigitTransform
    inputs: [x]
    lower: |
      digit = java_first_digit(x) if is_float(x) else java_text_first_digit(x)
      take(tensor([*[f"{d}" for d in span(10)], "Other"]), digit), digit == 10
    notes:
      - Java prints 0.05 with a leading 0, but 0.0005 as 5.0E-4.
    examples:
      - op(floats(3))
      - op(given(["a b", ""]))

  - name: datavec_append_string
    summary: each text with another after it
    internal: true
    datavec: {class: AppendStringColumnTransform, reads: {columnName: text}, gives: String}
    inputs: [x]
    args:
      toAppend: str
    lower: x + toAppend
    examples:
      - op(given(["a b", ""]), toAppend="!")

  - name: datavec_concatenate_strings
    summary: a last column, of the texts of others with a delimiter between them
    internal: true
    datavec:
      class: ConcatenateStringColumns
      reads: {columnsToConcatenate: text}
      gives: String
      into: newColumnName
    inputs: [xs...]
    args:
      delimiter: str
    lower: total([*[x + delimiter for x in xs[:-1]], xs[-1]])
    examples:
      - op(given(["a b", ""]), given(["a b", ""]), delimiter="-")

  - name: datavec_change_case
    summary: each text in upper or lower case
    internal: true
    datavec: ChangeCaseStringTransform
    inputs: [x]
    args:
      caseType: str
      letters: str -- for LOWER the small letters that matter, and for UPPER those to change
      capitals: any = [] -- for UPPER, what each becomes
    lower: |
      assert caseType in ["LOWER", "UPPER"], f"its caseType is {caseType}, not LOWER or UPPER"
      lower_text(x, letters=letters) if caseType == "LOWER" else translate_text(x, old=letters, new=capitals)
    notes:
      - Java used its default locale. This is the result in any but Turkish, Azeri and Lithuanian.
      - Each letter costs some nodes, so those that no later step could tell from their other case are left alone.
    examples:
      - op(given(["A b", ""]), caseType="LOWER", letters="a")
      - op(given(["A b", ""]), caseType="UPPER", letters="b", capitals=["B"])

  - name: datavec_remove_white_space
    summary: each text without spaces, tabs and line breaks
    internal: true
    datavec: {class: RemoveWhiteSpaceTransform, reads: {columnName: text}, gives: String}
    inputs: [x]
    lower: java_replace_characters(x, characters=" \t\n\x0b\f\r", negated=False, runs=False, new="")[0]
    examples:
      - op(given(["a b", ""]))

  - name: datavec_replace_empty_string
    summary: a text in place of the empty one
    internal: true
    datavec: {class: ReplaceEmptyStringTransform, reads: {columnName: text}, gives: String}
    inputs: [x]
    args:
      value: str
    lower: where(look_up(x, keys=[""]) == 0, tensor(value), x)
    examples:
      - op(given(["a b", ""]), value="none")

  - name: datavec_keep_strings
    summary: one text in place of all that are not listed
    internal: true
    datavec: {class: MapAllStringsExceptListTransform, reads: {columnName: text}, gives: String}
    inputs: [x]
    args:
      newValue: str
      exceptions: any
    lower: where(look_up(x, keys=exceptions) >= 0, x, tensor(newValue))
    examples:
      - op(given(["a b", ""]), newValue="other", exceptions=["a b"])

  - name: datavec_map_strings
    summary: other texts in place of the listed ones
    internal: true
    datavec: {class: StringMapTransform, reads: {columnName: text}, gives: String}
    inputs: [x]
    args:
      map: any -- pairs of an old text and its new one
    lower: |
      index = look_up(x, keys=[old for old, new in map])
      where(index >= 0, take(tensor([new for old, new in map]), greatest(index, 0)), x) if map else x
    examples:
      - op(given(["a b", ""]), map=[["a b", "c"]])

  - name: datavec_replace_strings
    summary: String.replaceAll, with each pattern in turn
    internal: true
    datavec: ReplaceStringTransform
    inputs: [x]
    args:
      old: str
      new: str
    lower: replace_text(x, old=old, new=new)
    notes:
      - ONNX cannot replace by a pattern. A pattern converts if it is a fixed text, or one character class.
    examples:
      - op(given(["a b", ""]), old=" ", new="_")

  - name: datavec_list_to_set
    summary: for each category, whether a delimited list has it, and the rows that have another
    internal: true
    datavec: StringListToCategoricalSetTransform
    inputs: [x]
    args:
      delimiter: str
      words: any
    lower: |
      counts, unknown = java_count_tokens(x, delimiter=delimiter, words=words)
      java_integer_text(counts > 0), unknown
    examples:
      - op(given(["a b", ""]), delimiter=" ", words=["a", "b"])

  - name: datavec_list_to_counts
    summary: how often a delimited list has each word, and the rows that have another
    internal: true
    datavec: StringListToCountsNDArrayTransform
    inputs: [x]
    args:
      delimiter: str
      words: any
      binary: bool = False
    lower: |
      counts, unknown = java_count_tokens(x, delimiter=delimiter, words=words)
      least(counts, 1) if binary else counts, unknown
    examples:
      - op(given(["a b", ""]), delimiter=" ", words=["a", "b"])
