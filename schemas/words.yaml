# From vectors of strings to words, and from words to their vectors. Patterns are in RE2's syntax.
version: 1
ops:
  - name: map_text
    summary: for each string the integer that stands beside it in two constant vectors; the keys are distinct
    internal: true
    inputs: [x, keys, values]
    args:
      default: int = -1 -- what other strings give
    lower: |
      has_keys = dim(keys, 0) > 0
      ml.LabelEncoder(x, keys_strings=keys, values_int64s=values, default_int64=default) if has_keys else full(dims(x), value=default, to="int64")
    examples: ['op(given(["b", "z"]), tensor(["a", "b"]), tensor([4, 7]))']

  - name: translate_text
    summary: each string with some characters replaced, by texts that hold none of them
    internal: true
    inputs: [x]
    args:
      old: str -- the characters
      new: any -- a list with a text for each of them, or one text for all
    lower: {python: words.translate}
    examples: ['op(given(["a-b.c", ""]), old="-.", new=[" ", ""])']

  - name: lower_text
    summary: each string in lower case, as Java's toLowerCase gives it outside Turkish, Azeri and Lithuanian
    internal: true
    inputs: [x]
    args:
      letters: str = None -- if given, only the capitals that become these characters are changed
    # StringNormalizer depends on a locale that the machine may lack, and on its C library.
    lower: {python: words.lower}
    examples: ['op(given(["Café É", ""]), letters="cé")']

  - name: lower_sigma
    summary: each string with its capital sigmas in lower case, in the final form after a word's last other cased letter
    internal: true
    inputs: [x]
    # Java's words go on across a number, or one dash, apostrophe, quote, dot or underscore.
    # They end after a letter beyond U+FFFF, unless it is the token's first.
    lower: |
      marks = r"(?:[\p{Mn}\p{Me}]|[^\P{Cf}\xAD])*"
      number = rf"\pN{marks}(?:[\x22',.]?\pN{marks})*"
      gap = rf"{marks}(?:[\p{{Pd}}\p{{Pc}}\x22'.\xAD\x{{2027}}]|{number})?"
      cased = r"[\p{Lu}\p{Ll}\p{Lt}]"
      letter = r"[^\PL\p{Han}\p{Hiragana}\p{Katakana}\x{10000}-\x{10FFFF}]"
      first = rf"(?:.*(?:[^\P{{Lu}}\x{{10000}}-\x{{10FFFF}}]|[^\P{{Ll}}\x{{10000}}-\x{{10FFFF}}]|\p{{Lt}})|(?:.* )?{cased})"
      pieces, counts = split_text(x, at="Σ")
      places, last = iota(dim(pieces, 1)), add_axes(counts, axes=[1]) - 1
      before = Where(places > 0, "Σ" + pieces, pieces)
      after = take(Where(places < last, pieces + "Σ", pieces), (places + 1) % dim(pieces, 1), axis=1)
      follows_cased = matches_text(before, pattern=rf"(?s){first}(?:{gap}{letter})*{gap}")
      precedes_cased = matches_text(after, pattern=rf"(?s)(?:{gap}{letter})*{gap}{cased}.*")
      join_text(Where(places < last, Where(follows_cased & ~precedes_cased, pieces + "ς", pieces + "σ"), pieces))
    examples: ['op(given(["ΟΔΟΣ ΣΑΣ", ""]))']

  - name: fill_up
    summary: x lengthened along an axis, with zeros or empty strings
    internal: true
    inputs: [x, size]
    args:
      axis: int
    lower: |
      shape = replaced(dims(x), axis, size - dim(x, axis))
      join(x, Expand(tensor([""]), shape) if dtype(x) == "string" else full(shape, to=dtype(x)), axis=axis)
    examples: ["op(floats(2, 3), 5, axis=1)"]

  - name: each_alone
    summary: the results of a body for each example by itself, without its padding; shorter results are filled up
    internal: true
    inputs: [xs...]
    args:
      body: any -- what takes a batch of one of each input
      paddings: any = [] -- for each of the first inputs, how many steps of each example are padding
      axes: ints = [] -- for each of those, the axis of its steps
    lower: {python: words.each_alone}
    examples: ['op(floats(2, 3), body=body("tanh"))']

  # --- DL4J

  - name: dl4j_tokens
    summary: a row of DefaultTokenizer's tokens for each text, and which entries are tokens
    internal: true
    inputs: [x]
    args:
      deleted: str = "" -- the characters that the preprocessor deletes
      letters: str = None -- if it lowers the case, the characters that matter
    # A token that loses all its characters still counts. The last space keeps the two splits equally wide.
    lower: |
      spaced = translate_text(x + " ", old="\t\n\r\f", new=" ")
      cleaned = translate_text(spaced, old=deleted, new="")
      raw = split_text(spaced, at=" ")[0]
      tokens = split_text(cleaned if letters is None else lower_text(cleaned, letters=letters), at=" ")[0]
      assume(tokens, dims(raw)), raw != ""
    examples: ['op(given(["A  b. 4", ""]), deleted=".4", letters="a")']

  - name: dl4j_packed_words
    summary: the words' rows moved to the front and followed by -1, how many each text has, and how many steps it lacks
    internal: true
    inputs: [rows, is_token]
    args:
      drop: bool = False -- whether rows of -1 are left out
      most: int = None -- where a text is cut
      steps: int = None -- the length of the result, if it is not that of the longest text
    # A text without words gets one step, since no network takes none. Taking the first count fails the run on a
    # batch without texts, on which onnxruntime's LSTM would abort the process.
    lower: |
      counted = is_token & (rows >= 0) if drop else is_token
      places = running_sum(like(counted, rows), axis=1, exclusive=True)
      kept = counted if most is None else counted & (places < most)
      counts = sum_over(like(kept, rows), axes=[1])
      length = steps or max_over(join(counts, take(counts, [0]), tensor([1])))
      blank = full([dim(rows, 0), length + 1], value=-1, to="int64")
      packed = narrow(put_along(blank, where(kept, places, length), rows, axis=1, reduction="none"), 0, length, axis=1)
      assume(packed, [dim(rows, 0), steps]), counts, length - where(counts > 0, counts, 1)
    examples: ["op(given([[-1, 4, 2], [3, -1, -1]]), given([[True, True, True], [True, False, False]]), drop=True)"]

  - name: dl4j_word_vectors
    summary: rows of a table, where -1 stands for a word that it lacks
    internal: true
    inputs: [table, rows]
    args:
      unknown: int = None -- the row that such a word gets
      otherwise: float = 0 -- its values, without such a row
      unit: bool = False -- whether each vector is scaled to length 1
    lower: |
      found = take(table, where(rows < 0, unknown or 0, rows))
      length = sqrt(sum_over(found * found, axes=[-1], keep=True))
      scaled = found / where(length == 0, 1, length) if unit else found
      scaled if unknown is not None else where(add_axes(rows, axes=[-1]) < 0, otherwise, scaled)
    examples: ["op(floats(3, 2), tensor([2, -1]), unit=True)"]

  - name: dl4j_mean_word
    summary: the mean of each text's vectors, or zeros if it has none
    internal: true
    inputs: [vectors, counts]
    lower: sum_over(vectors, axes=[1]) / add_axes(where(counts > 0, counts, 1), axes=[1])
    examples: ["op(floats(2, 3, 2), given([3, 0]))"]

  - name: dl4j_last_word
    summary: each sequence's last step before its padding
    internal: true
    inputs: [x, padding]
    args:
      axis: int = 2
    lower: |
      places = broadcast(view(dim(x, axis) - 1 - padding, [-1, 1, 1]), replaced(dims(x), axis, 1))
      assume(drop_axes(take_along(x, places, axis=axis), axes=[axis]), [dim(x, 0), dim(x, 3 - axis)])
    examples: ["op(floats(2, 3, 4), given([0, 2]))"]

  - name: dl4j_nearest_words
    summary: for each row the other candidates with the highest cosine, or empty strings for -1 and for a zero vector
    internal: true
    inputs: [table, rows, lengths, is_candidate, words]
    args:
      count: int
    # The table stays on the left, where no engine needs a transposed copy of it.
    lower: |
      asked = add_axes(rows, axes=[1])
      likeness = swap_last(table @ swap_last(take(table, rows))) / lengths
      allowed = is_candidate & (iota(dim(table, 0)) != asked)
      best = TopK(where(allowed, likeness, -inf), [count], axis=1, outputs=2)[1]
      Where((asked >= 0) & (take(lengths, asked) > 0), take(words, best), tensor(""))
    examples:
      - op(floats(3, 2), tensor([0, -1]), tensor([1.0, 1.0, 1.0]), tensor([True, True, True]), tensor(["a", "b", "c"]), count=1)
