# The characters and the bytes of strings. ONNX has no op that reads a string's bytes, so a comma is put
# beside each, one value at a time, and the string is split at the commas. A comma of its own then is an empty piece.
version: 1
ops:
  - name: text_characters
    summary: a row of characters for each string, between empty strings, and their number
    internal: true
    inputs: [x]
    # The bytes from 0xC2 to 0xF4 start the characters outside ASCII.
    lower: |
      starts = [byte(code) for code in span(128) + span(0xC2, 0xF5) if byte(code) != ","]
      marked = translate_text(x, old=total(starts), new=["," + each for each in starts])
      pieces, counts = split_text(marked, at=",")
      places = iota(dim(pieces, 1))
      is_comma = (pieces == "") & (places > 0) & (places < add_axes(counts, axes=[1]))
      Where(is_comma, tensor(","), pieces), greatest(counts - 1, 0)
    examples: ['op(given(["a,é", ""]))']

  - name: text_bytes
    summary: a row of UTF-8 bytes for each string, as int64, with anything after its end, and their number
    internal: true
    inputs: [x]
    # A byte outside ASCII is no text by itself, so its number is written in its place.
    lower: |
      plain, others = without(span(128), [44]), span(0x80, 0xC0) + span(0xC2, 0xF5)
      names = [byte(code) for code in plain] + [f"{code}" for code in others]
      marked = translate_text(x, old=total([byte(code) for code in plain + others]), new=[name + "," for name in names])
      pieces, counts = split_text(marked, at=",")
      map_text(pieces, tensor(names), tensor(plain + others), default=44), greatest(counts - 1, 0)
    examples: ['op(given(["a,é", ""]))']

  - name: decode_text
    summary: the splits of ragged rows, one for each string, and their code points
    internal: true
    inputs: [x]
    tensorflow:
      - UnicodeDecode(x, *, input_encoding, errors="replace", replacement_char=65533, replace_control_characters=False, Tsplits="int64"): |
          assert find_all(r"(?i)\Autf-?8\Z", input_encoding), f"its text is {input_encoding}, and ONNX's strings are UTF-8"
          assert not replace_control_characters, "it replaces control characters, and only plain decoding converts"
          splits, points = decode_text(view(x, [-1]))
          tensor(splits, Tsplits), points
    lower: |
      codes, lengths = text_bytes(x)
      is_start = (iota(dim(codes, 1)) < add_axes(lengths, axes=[1])) & (codes // 64 != 2)
      places, flat = positions(view(is_start, [-1])), pad_with(view(codes, [-1]), [0], [3])
      first, second, third, fourth = [take(flat, places + step) for step in span(4)]
      two = first % 32 * 64 + second % 64
      three = two % 2 ** 10 * 64 + third % 64
      four = three % 2 ** 15 * 64 + fourth % 64
      points = where(first < 0x80, first, where(first < 0xE0, two, where(first < 0xF0, three, four)))
      ragged_splits(sum_over(tensor(is_start, "int64"), axes=[1])), tensor(points, "int32")
    examples: ['op(given(["aé", ""]))']

  - name: encode_text
    summary: a string for each ragged row of code points, with a stand-in for those that are no characters
    internal: true
    inputs: [points, splits]
    args:
      stand_in: int = 65533 -- the code point that replaces an invalid one
    tensorflow:
      - UnicodeEncode(points, splits, *, output_encoding, errors="replace", replacement_char=65533): |
          assert output_encoding == "UTF-8", f"its text is {output_encoding}, and ONNX's strings are UTF-8"
          encode_text(points, splits, stand_in=replacement_char)
    lower: |
      stated = add_axes(tensor(points, "int64"), axes=[1])
      is_character = (stated >= 0) & (stated <= 0x10FFFF) & (stated // 0x800 != 0xD800 // 0x800)
      point = where(is_character, stated, stand_in)
      following = total([tensor(point >= start, "int64") for start in [0x80, 0x800, 0x10000]])
      later = following - iota(4)
      bits = point // take(tensor([64 ** power for power in span(4)]), greatest(later, 0))
      codes = where(iota(4) == 0, take(tensor([0, 0xC0, 0xE0, 0xF0]), following) + bits, 0x80 + bits % 64)
      characters = join_text(Where(later >= 0, take(tensor([byte(code) for code in span(256)]), codes), ""))
      join_text(ragged_padded(characters, tensor(""), ragged_lengths(splits), tensor(-1)))
    examples: ["op(given([97, 233]), given([0, 2, 2]))"]
