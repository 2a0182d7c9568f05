# DataVec's transforms that move columns and cells. docs/tables.md describes the key `datavec`.
version: 1
ops:
  - name: datavec_remove_columns
    summary: removes the named columns
    internal: true
    datavec: RemoveColumnsTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_keep_columns
    summary: removes all but the named columns, which keep their order
    internal: true
    datavec: RemoveAllColumnsExceptForTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_rename_columns
    summary: gives columns other names
    internal: true
    datavec: RenameColumnsTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_reorder_columns
    summary: moves the named columns to the front
    internal: true
    datavec: ReorderColumnsTransform
    inputs: [x]
    lower: x
    examples:
      - op(floats(3))

  - name: datavec_duplicate_columns
    summary: puts a copy after each named column
    internal: true
    datavec: DuplicateColumnsTransform
    inputs: [x]
    lower: x
    notes:
      - The new names go to the columns in the table's order, not in the list's.
    examples:
      - op(floats(3))

  - name: datavec_constant_column
    summary: a last column with one value in every row
    internal: true
    datavec: AddConstantColumnTransform
    inputs: [value, rows]
    lower: broadcast_like(value, rows)
    examples:
      - op(floats(), given([0, 1]))

  - name: datavec_replace_if
    summary: a constant in the rows that meet a condition
    internal: true
    datavec: ConditionalReplaceValueTransform
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))

  - name: datavec_replace_if_else
    summary: one constant in the rows that meet a condition, and another in the rest
    internal: true
    datavec: ConditionalReplaceValueTransformWithDefault
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))

  - name: datavec_copy_if
    summary: another column's cell in the rows that meet a condition
    internal: true
    datavec: ConditionalCopyValueTransform
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))

  - name: datavec_replace_empty_integer
    summary: an integer in place of empty text
    internal: true
    datavec: ReplaceEmptyIntegerWithValueTransform
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))

  - name: datavec_replace_invalid_integer
    summary: an integer in place of a cell that the column's type does not allow
    internal: true
    datavec: ReplaceInvalidWithIntegerTransform
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))

  - name: datavec_pivot
    summary: a column for each category of a key, with the row's value in its own and a default in the others
    internal: true
    datavec: PivotTransform
    inputs: [condition, new, old]
    lower: where(condition, new, old)
    examples:
      - op(bools(3), floats(3), floats(3))
