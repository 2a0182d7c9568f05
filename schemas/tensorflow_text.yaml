# TensorFlow's ops on strings. ONNX's patterns are in RE2's syntax, as TensorFlow's are.
version: 1
ops:
  - name: ascii_case
    internal: true
    summary: each string with the letters of ASCII in upper or in lower case
    inputs: [x]
    args:
      upper: bool -- whether to give upper case, not lower
      encoding: str = "" -- empty for ASCII; any other is refused
    tensorflow:
      - StringLower(x, *, encoding=""): ascii_case(x, upper=False, encoding=encoding)
      - StringUpper(x, *, encoding=""): ascii_case(x, upper=True, encoding=encoding)
    lower: |
      assert not encoding, f"with the encoding {encoding} it follows the Unicode tables of TensorFlow's build; only the default, ASCII, converts"
      small, capitals = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
      old, new = (small, capitals) if upper else (capitals, small)
      view(translate_text(view(x, [-1]), old=old, new=[each for each in new]), dims(x))
    examples: ['op(given(["Ab", ""]), upper=False)']

  - name: matches_given
    internal: true
    summary: whether the whole of each string matches a pattern that is an input
    inputs: [x, pattern]
    tensorflow:
      - RegexFullMatch
      - StaticRegexFullMatch(x, *, pattern): matches_text(x, pattern=pattern)
    lower: matches_text(x, pattern=text_of(pattern))
    examples: ['op(given(["ab", ""]), tensor("a."))']

  - name: sparse_pieces
    internal: true
    summary: the kept entries of rows of pieces as a sparse tensor, with each row's moved to its front
    inputs: [pieces, is_kept]
    lower: |
      lengths = sum_over(tensor(is_kept, "int64"), axes=[1])
      indices = ragged_coordinates(lengths)
      indices, assume(Compress(pieces, view(is_kept, [-1])), [dim(indices, 0)]), tensor([dim(pieces, 0), longest_row(lengths)], "int64")
    examples: ['op(given([["a", ""], ["b", "c"]]), given([[True, False], [True, True]]))']

  - name: split_at_characters
    internal: true
    summary: the pieces of each string between any of some characters, as a sparse tensor
    inputs: [x]
    args:
      characters: str -- the characters that each end a piece
      skip_empty: bool = True -- whether empty pieces are left out
    tensorflow:
      - StringSplit(x, delimiter, *, skip_empty=True): |
          split_at_characters(x, characters=text_of(delimiter), skip_empty=skip_empty) if text_of(delimiter) else split_into_bytes(x)
    lower: |
      assert find_all(r"\A[\x00-\x7f]+\Z", characters), "its delimiter is not ASCII, so it cuts other characters apart too; StringSplitV2 takes it as a whole"
      first = characters[0]
      pieces, counts = split_text(translate_text(x, old=total(["", *without(characters, [first])]), new=first), at=first)
      is_piece = (iota(dim(pieces, 1)) < add_axes(counts, axes=[1])) & add_axes(x != "", axes=[1])
      sparse_pieces(pieces, pieces != "" if skip_empty else is_piece)
    examples: ['op(given(["a b,c", ""]), characters=" ,")']

  - name: split_into_bytes
    internal: true
    summary: each byte of each string as a string, in a sparse tensor
    inputs: [x]
    lower: |
      codes, lengths = text_bytes(x)
      sparse_pieces(take(tensor([byte(code) for code in span(256)]), codes), iota(dim(codes, 1)) < add_axes(lengths, axes=[1]))
    examples: ['op(given(["ab", ""]))']

  - name: split_at_text
    internal: true
    summary: the pieces of each string between the occurrences of a text, or between runs of white space, as a sparse tensor
    inputs: [x]
    args:
      at: str -- the text that separates the pieces
      most: int = -1 -- how often a string is cut at most, unless this is negative
    tensorflow:
      - StringSplitV2(x, sep, *, maxsplit=-1): |
          at = text_of(sep)
          assert at or maxsplit < 0, "it has a maxsplit and no separator; either alone converts"
          split_at_text(x, at=at, most=maxsplit) if at else split_at_characters(x, characters=" \t\n\v\f\r")
    # An empty string has one piece.
    lower: |
      pieces, counts = StringSplit(x, delimiter=at, maxsplit=most if most >= 0 else None, outputs=2)
      pieces = join(assume(pieces, [dim(x, 0), None]), Expand(tensor([""]), [dim(x, 0), 1]), axis=1)
      sparse_pieces(pieces, iota(dim(pieces, 1)) < add_axes(greatest(assume(counts, dims(x)), 1), axes=[1]))
    examples: ['op(given(["a, b", ""]), at=", ")']

  - name: join_along
    internal: true
    summary: the strings along some axes, joined with a separator; the first of those axes changes fastest
    inputs: [x]
    args:
      axes: ints -- the axes to join along
      separator: str = "" -- the text put between two pieces
      keep: bool = False -- whether the joined axes stay, at size 1
    tensorflow:
      - ReduceJoin(x, axes, *, keep_dims=False, separator=""): join_along(x, axes=integers(axes), separator=separator, keep=keep_dims)
      - StringJoin(*xs, separator=""): total([*[x + separator if separator else x for x in xs[:-1]], xs[-1]])
    lower: |
      joined = wrap(axes, x)
      kept = without(span(ndim(x)), joined)
      rows = Reshape(reorder(x, perm=kept + joined[::-1]), [prod(dims(x, kept)), prod(dims(x, joined))], allowzero=1)
      texts = join_text(Where(iota(dim(rows, 1)) > 0, separator + rows, rows) if separator else rows)
      view(texts, [1 if axis in joined else dim(x, axis) for axis in span(ndim(x))] if keep else dims(x, kept))
    examples: ['op(given([["a", "b"], ["c", ""]]), axes=[1], separator="-")']

  - name: ngrams
    internal: true
    summary: for each ragged row of tokens its runs of each width in turn, joined, and their splits
    inputs: [tokens, splits]
    args:
      widths: ints -- the numbers of words in an n-gram
      separator: str = " " -- the text put between two words
      left: str = "" -- what stands before a row
      right: str = "" -- what stands after it
      padding: int = 0 -- how many of those, at most one less than the width; negative for that many
      keep_short: bool = False -- whether a row too short for any run gives one of all its tokens
    tensorflow:
      - StringNGrams(tokens, splits, *, separator, ngram_widths, left_pad, right_pad, pad_width, preserve_short_sequences): |
          ngrams(tokens, splits, widths=ngram_widths, separator=separator, left=left_pad, right=right_pad, padding=pad_width,
                 keep_short=preserve_short_sequences)
    # The last column of counts is for the short rows. A batch without any token has no runs, not even of padding.
    lower: |
      assert widths and least(widths) > 0, f"its widths must be positive, not {widths}"
      lengths = ragged_lengths(splits)
      pads = [width - 1 if padding < 0 else least(padding, width - 1) for width in widths]
      runs = [greatest(lengths + 2 * pad - width + 1, 0) * least(dim(tokens, 0), 1) for pad, width in zip(pads, widths)]
      short = tensor((total(runs) == 0) & (lengths > 0), "int64") * (1 if keep_short else 0)
      groups, places = ragged_places(view(pile(*runs, short, axis=1), [-1]))
      rows, kinds = [add_axes(each, axes=[1]) for each in (groups // (len(widths) + 1), groups % (len(widths) + 1))]
      length, steps = take(lengths, rows), iota(greatest(widths))
      width = where(kinds < len(widths), take(tensor(widths + [0]), kinds), length + 2 * padding)
      at = add_axes(places, axes=[1]) - take(tensor(pads + [padding]), kinds) + steps
      chosen = where(at < 0, -2, where(at >= length, -1, take(tensor(splits, "int64"), rows) + at))
      parts = take(join(tokens, tensor([left, right])), chosen)
      texts = join_text(Where(steps < width, Where(steps > 0, separator + parts, parts), ""))
      texts, like(ragged_splits(total(runs) + short), splits)
    examples: ['op(given(["a", "b", "c"]), given([0, 2, 3]), widths=[1, 2])']

  - name: regex_replace
    internal: true
    summary: each string with the matches of a pattern replaced, if it is a fixed text or one class of characters
    inputs: [x]
    args:
      pattern: str -- the regular expression to find
      rewrite: str -- the text that replaces a match
      everywhere: bool = True -- whether to replace every match, not only the first
    tensorflow:
      - StaticRegexReplace(x, *, pattern, rewrite, replace_global=True): |
          view(regex_replace(view(x, [-1]), pattern=pattern, rewrite=rewrite, everywhere=replace_global), dims(x))
      - RegexReplace(x, pattern, rewrite, *, replace_global=True): |
          view(regex_replace(view(x, [-1]), pattern=text_of(pattern), rewrite=text_of(rewrite), everywhere=replace_global), dims(x))
    # A plain list of characters of ASCII means the same to RE2 and to Python, and is replaced with far fewer nodes.
    lower: |
      escaped = r"\\[ -/:-@\[-`{-~]"
      literal = rf"[^\\.^$|?*+()\[\]{{}}]|{escaped}"
      is_plain = everywhere and "\\" not in rewrite
      is_fixed = is_plain and find_all(rf"\A(?:{literal})+\Z", pattern)
      is_listed = is_plain and find_all(rf"\A\[(?!\^)(?:(?!--|&&|~~|\|\|)[ -Z^-~]|{escaped})+\]\Z", pattern)
      listed = find_all(pattern, total([byte(code) for code in span(128)])) if is_listed else []
      (replace_text(x, old=total([each[-1] for each in find_all(literal, pattern)]), new=rewrite) if is_fixed
       else translate_text(x, old=total(listed), new=rewrite) if listed and without(listed, rewrite) == listed
       else replace_class(x, pattern=pattern, rewrite=rewrite, everywhere=everywhere))
    examples:
      - op(given(["a<br>b", ""]), pattern="<br>", rewrite=" ")
      - op(given(["a, b!", ""]), pattern="[,!]", rewrite="")

  - name: replace_class
    internal: true
    summary: regex_replace for one class of characters, or for runs of it
    inputs: [x]
    args:
      pattern: str
      rewrite: str
      everywhere: bool = True
    lower: |
      bracket = r"\[\^?+\]?+(?:\[:\^?[a-z]+:\]|\\.|[^\]\\])*+\]"
      one = rf"(?:{bracket}|\\[dDsSwWtnrf -/:-@\[-`{{-~]|\\[pP](?:[A-Z]|\{{\w+\}})|[^\\^$|?*+()\[\]{{}}])"
      assert find_all(rf"\A(?:{one}\+?|\({one}\+?\))\Z", pattern), (
        f"ONNX cannot replace by a pattern such as {pattern}; a fixed text converts, and so does one class of characters, with or without +")
      is_run = not find_all(rf"\A(?:{one}|\({one}\))\Z", pattern)
      parts = find_all(r"(?s)\\.?|[^\\]+", rewrite)
      matched = [r"\0", r"\1"] if pattern[0] == "(" else [r"\0"]
      allowed = ["\\\\"] + ([] if is_run else matched)
      assert every([part[0] != "\\" or part in allowed for part in parts]), f"its rewrite {rewrite} refers to a run or to a group, which ONNX cannot repeat"
      characters = text_characters(x)[0]
      found = matches_text(characters, pattern=pattern)
      follows = narrow(pad_with(tensor(found, "int64"), [0, 1], [0, 0]), 0, -1, axis=1) > 0
      starts = found & ~follows if is_run else found
      found = found if everywhere else found & (running_sum(tensor(starts, "int64"), axis=1) == 1)
      new = total(["", *[characters if part in matched else "\\" if part == "\\\\" else part for part in parts]])
      join_text(Where(found, Where(starts, tensor(new), ""), characters))
    examples: ['op(given(["a  b", ""]), pattern="[^a-z]+", rewrite=" ")']

  - name: strip_text
    internal: true
    summary: each string without the white space of ASCII at its ends
    inputs: [x]
    tensorflow: [StringStrip]
    lower: |
      characters = text_characters(view(x, [-1]))[0]
      solid = tensor(~matches_text(characters, pattern=r"[\t-\r ]?"), "int64")
      is_inside = (running_sum(solid, axis=1) > 0) & (running_sum(solid, axis=1, reverse=True) > 0)
      view(join_text(Where(is_inside, characters, "")), dims(x))
    examples: ['op(given([" a b ", ""]))']

  - name: text_length
    internal: true
    summary: the number of bytes or of characters in each string
    inputs: [x]
    args:
      unit: str = "BYTE" -- BYTE or UTF8_CHAR
    tensorflow:
      - StringLength(x, *, unit="BYTE"): text_length(x, unit=unit)
    lower: |
      assert unit in ["BYTE", "UTF8_CHAR"], f"TensorFlow has no unit {unit}"
      flat = view(x, [-1])
      view(tensor((text_bytes(flat) if unit == "BYTE" else text_characters(flat))[1], "int32"), dims(x))
    examples: ['op(given(["é", ""]))']

  - name: text_to_number
    internal: true
    summary: the number that each string spells; any other text fails the run, as it does in TensorFlow
    inputs: [x]
    args:
      to: dtype -- the result's dtype
    tensorflow:
      - StringToNumber(x, *, out_type="float32"): text_to_number(x, to=out_type)
    # Cast alone would read the start of "2.5x".
    lower: |
      real = r"(?i:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|0x[0-9a-f]+|inf|infinity|nan)"
      number = real if is_float(to) else r"\d+"
      sign = r"\+?" if to[0] == "u" else "[-+]?"
      Cast(Where(matches_text(x, pattern=rf"[\t-\r ]*{sign}{number}[\t-\r ]*"), x, "not a number"), to=to)
    examples: ['op(given(["2.5", "-1"]), to="float32")']

  - name: number_to_text
    internal: true
    summary: each integer or boolean as text
    inputs: [x]
    tensorflow:
      - AsString(x, *, precision=-1, scientific=False, shortest=False, width=-1, fill=""): |
          assert not is_float(x), "ONNX leaves it to each engine how a float is printed; integers and booleans convert"
          assert width <= 0 and fill in ["", " ", "0"], "it fills its text up to a width, and only plain digits convert"
          number_to_text(x)
    lower: x if dtype(x) == "string" else Where(x, tensor("true"), "false") if dtype(x) == "bool" else Cast(x, to="string")
    examples: ["op(ints(3))"]

  - name: decode_bytes
    internal: true
    summary: the ops that read binary data from a string
    tensorflow:
      - DecodeWav: &binary
          unsupported: It reads binary data from a string, and ONNX's strings hold only UTF-8 text.
      - ParseExample: *binary
      - ParseExampleV2: *binary
      - ParseSingleExample: *binary
    unsupported: ONNX's strings hold only UTF-8 text.

  - name: subword_tokens
    internal: true
    summary: the tokenisers of TensorFlow Text
    tensorflow:
      - RegexSplitWithOffsets: &tokeniser
          unsupported: It is a tokeniser of TensorFlow Text, for which standard ONNX has no op. Tokenise before the model.
      - SentencepieceOp: *tokeniser
      - SentencepieceTokenizeOp: *tokeniser
      - WordpieceTokenizeWithOffsets: *tokeniser
    unsupported: Standard ONNX has no op for them.
