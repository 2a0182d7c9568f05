# The classes of DataVec that do not convert. A converted table takes each row by itself.
version: 1
ops:
  - name: datavec_convert_to_sequence
    summary: groups rows into sequences
    internal: true
    datavec: ConvertToSequence
    unsupported: &sequences it works on sequences of rows, and a table step takes each row by itself

  - name: datavec_convert_from_sequence
    summary: takes sequences apart into rows
    internal: true
    datavec: ConvertFromSequence
    unsupported: *sequences

  - name: datavec_sequence_split_time_separation
    summary: splits a sequence at gaps in time
    internal: true
    datavec: SequenceSplitTimeSeparation
    unsupported: *sequences

  - name: datavec_split_max_length_sequence
    summary: splits a sequence by length
    internal: true
    datavec: SplitMaxLengthSequence
    unsupported: *sequences

  - name: datavec_sequence_difference
    summary: the difference from an earlier step
    internal: true
    datavec: SequenceDifferenceTransform
    unsupported: *sequences

  - name: datavec_sequence_moving_window_reduce
    summary: reduces a moving window of steps
    internal: true
    datavec: SequenceMovingWindowReduceTransform
    unsupported: *sequences

  - name: datavec_sequence_offset
    summary: shifts columns along a sequence
    internal: true
    datavec: SequenceOffsetTransform
    unsupported: *sequences

  - name: datavec_sequence_trim
    summary: removes the first or last steps
    internal: true
    datavec: SequenceTrimTransform
    unsupported: *sequences

  - name: datavec_sequence_trim_to_length
    summary: cuts or pads a sequence to a length
    internal: true
    datavec: SequenceTrimToLengthTransform
    unsupported: *sequences

  - name: datavec_reduce_sequence
    summary: reduces a sequence to one step
    internal: true
    datavec: ReduceSequenceTransform
    unsupported: *sequences

  - name: datavec_reduce_sequence_by_window
    summary: reduces each window of a sequence
    internal: true
    datavec: ReduceSequenceByWindowTransform
    unsupported: *sequences

  - name: datavec_sequence_length_condition
    summary: compares a sequence's length
    internal: true
    datavec: SequenceLengthCondition
    unsupported: *sequences

  - name: datavec_text_to_character_index
    summary: a step for each character of a text
    internal: true
    datavec: TextToCharacterIndexTransform
    unsupported: *sequences

  - name: datavec_text_to_term_index_sequence
    summary: a step for each word of a text
    internal: true
    datavec: TextToTermIndexSequenceTransform
    unsupported: *sequences

  - name: datavec_reducer
    summary: reduces the rows that share a key
    internal: true
    datavec: Reducer
    unsupported: &rows its result depends on other rows, and a table step takes each row by itself

  - name: datavec_string_reducer
    summary: joins the texts of several rows
    internal: true
    datavec: StringReducer
    unsupported: *rows

  - name: datavec_calculate_sorted_rank
    summary: each row's rank in the whole table
    internal: true
    datavec: CalculateSortedRank
    unsupported: *rows

  - name: datavec_join
    summary: joins two tables by key
    internal: true
    datavec: Join
    unsupported: *rows

  - name: datavec_string_list_to_indices_array
    summary: the indices of the words in a delimited list
    internal: true
    datavec: StringListToIndicesNDArrayTransform
    unsupported: its array has another length in each row, and a network takes one width
