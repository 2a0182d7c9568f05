# Building blocks for vectors of strings. ONNX can split at a fixed text, match a pattern, and join two strings.
# It has no substring, so everything else is made of those. Patterns are in RE2's syntax.
version: 1
ops:
  - name: matches_text
    summary: whether the whole of each string matches a pattern
    internal: true
    inputs: [x]
    args:
      pattern: str
    lower: RegexFullMatch(x, pattern=pattern)
    examples: ['op(given(["ab", ""]), pattern="a.")']

  - name: look_up
    summary: the index of each string in a list, or -1
    internal: true
    inputs: [x]
    args:
      keys: any -- distinct strings, and None for a place that has none
    lower: |
      words, places = [key for key in keys if key is not None], [at for at, key in enumerate(keys) if key is not None]
      map_text(x, tensor(words, "string"), tensor(places, "int64"))
    examples: ['op(given(["b", "z"]), keys=[None, "b", "a"])', 'op(given(["b"]), keys=[])']

  - name: parse_number
    summary: each string that matches a pattern as a number, with 0 for the others, and whether it matches
    internal: true
    inputs: [x]
    args:
      pattern: str
      to: dtype
    # Cast fails the run on some text that is no number, and reads the start of other such text.
    lower: |
      is_number = matches_text(x, pattern=pattern)
      Cast(Where(is_number, x, "0"), to=to), is_number
    examples: ['op(given(["12", "1x", ""]), pattern="[0-9]+", to="int64")']

  - name: split_text
    summary: a row of pieces for each string, filled up with at least one empty string, and their number
    internal: true
    inputs: [x]
    args:
      at: str -- the text between the pieces
    lower: |
      pieces, counts = StringSplit(x, delimiter=at, outputs=2)
      pieces = assume(pieces, [dim(x, 0), None])
      join(pieces, Expand(tensor([""]), [dim(x, 0), 1]), axis=1), assume(counts, dims(x))
    examples: ['op(given(["a,,b", ""]), at=",")']

  - name: join_text
    summary: the strings of each row of a matrix, joined
    internal: true
    inputs: [pieces]
    # To add strings is to join them, and ScatterElements does so in order.
    lower: |
      blank = Expand(tensor([""]), [dim(pieces, 0), 1])
      drop_axes(put_along(blank, full(Shape(pieces), to="int64"), pieces, axis=1), axes=[1])
    examples: ['op(given([["a", "b", "c"], ["", "d", ""]]))']

  - name: replace_text
    summary: each string with every occurrence of one text replaced by another
    internal: true
    inputs: [x]
    args:
      old: str
      new: str
    lower: |
      pieces, counts = split_text(x, at=old)
      is_followed = iota(dim(pieces, 1)) < add_axes(counts, axes=[1]) - 1
      join_text(Where(is_followed, pieces + new, pieces) if new else pieces)
    examples: ['op(given(["a, b, ", ""]), old=", ", new=";")']

  - name: cut_text
    summary: a row of pieces for each string, each one listed character or a run of others, then empty strings
    internal: true
    inputs: [x]
    args:
      characters: str
    lower: |
      rows = dim(x, 0)
      pieces, owners = cut_pieces(x, iota(rows), characters=characters)
      counts = add_axes(put_sum(full_like(owners, 1), owners, rows), axes=[1])
      places = iota(max_over(join(view(counts, [-1]), tensor([0]))) + 1)
      indices = where(places < counts, running_sum(counts, exclusive=True) + places, dim(pieces, 0))
      take(join(pieces, tensor([""])), indices)
    examples: ['op(given(["12:5 am", ""]), characters="125")']

  - name: cut_pieces
    summary: a list of pieces cut before and after each listed character, and the string that each belongs to
    internal: true
    inputs: [pieces, owners]
    args:
      characters: str
    lower: |
      first, second = characters[:len(characters) // 2], characters[len(characters) // 2:]
      cut_pieces(*cut_pieces(pieces, owners, characters=first), characters=second) if first else cut_at(pieces, owners, character=second)
    examples: ['op(given(["abc", "b"]), given([0, 1]), characters="ab")']

  - name: cut_at
    summary: cut_pieces for one character
    internal: true
    inputs: [pieces, owners]
    args:
      character: str
    lower: |
      parts, counts = split_text(pieces, at=character)
      is_followed = iota(dim(parts, 1)) < add_axes(counts, axes=[1]) - 1
      both = pile(parts, Where(is_followed, tensor(character), ""), axis=2)
      filled = view(both != "", [-1])
      Compress(both, filled), Compress(broadcast_like(add_axes(owners, axes=[1, 2]), both), filled)
    examples: ['op(given(["abc", "b"]), given([0, 1]), character="b")']

  - name: concatenate_texts
    summary: the strings at each place of several vectors, joined
    internal: true
    inputs: [xs...]
    lower: total(xs)
    examples: ['op(given(["a", ""]), given(["b", "c"]))']
