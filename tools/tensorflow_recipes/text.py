"""Ops on strings."""

import string

from tensorflow_recording.calls import call, each, given, node

flags = each(False, True)
lines = given(["The cat,  sat!", "", " É ß\tCafé,\n日本 😀 ", ",a,,b,", "a<br />b\\ x\v\fy\r", " ", "aaa"])
grid = given([["a", "Bc", ""], ["é", "d e", "f"]])

# Each length at which FarmHash changes its method, and every byte that UTF-8 has.
sizes = [*range(70), 127, 128, 129, 192, 193, 700]
printable = [(string.printable * 9)[size : 2 * size] if size < 400 else string.printable * 7 for size in sizes]
starts = [*range(0x80, 0x800, 0x3F), 0x800, *range(0x1000, 0x10000, 0x1000), *range(0x10000, 0x110000, 0x30000)]
every_byte = ["".join(map(chr, codes)) for codes in (range(0xC0), starts, range(0xC0, 0x800, 0x40))]
hashed = given([*printable, *every_byte, "é", "éé", "日本語", ",", ",,"])
call("StringToHashBucketFast StringToHashBucket", hashed, num_buckets=2**63 - 25)
call("StringToHashBucketStrong", hashed, num_buckets=2**63 - 25, key=[-133, 2**62 + 137])

call("UnicodeDecode", given([every_byte, ["", "\ufeffa\ufffd", "\ufffe\ufdd0\U0010ffff"]]), input_encoding="UTF-8")
points = given([97, 0x7F, 0x80, 0x7FF, 0x800, 0xFFFD, 0x10000, 0x1F600, -1, 0xD800, 0x110000, 0xFFFE, 0xFDD0, 0x10FFFF])
call("UnicodeEncode", points, given([0, 8, 8, 11, 14], "int64"), output_encoding="UTF-8", replacement_char=63)

call("StringLower StringUpper", each(lines, grid, given("One, two")))
call("StringStrip", lines)
call("StringLength", lines, unit=each("BYTE", "UTF8_CHAR"))
call("StringSplit", lines, each(" ", ", \t"), skip_empty=flags)
call("StringSplit", given(["a,b", "", " "]), "")
call("StringToHashBucketFast", node("StringSplit", lines, "")[1], num_buckets=1000)
call("StringSplitV2", each(lines, given(["", ""])), each("", ",", "aa", "é"))
call("StringSplitV2", lines, ",", maxsplit=each(0, 1, 2))
call("StringJoin", [grid, given("-"), grid], separator=each("", ", "))
call("Add", grid, each(grid, given("!")))
call("ReduceJoin", grid, each(0, -1, [0, 1], [1, 0]), keep_dims=flags, separator=each("", "--"))
call("StaticRegexFullMatch", lines, pattern=r"(?s).*\pL,.*")
call("RegexFullMatch", lines, "a+| ")

keras = r'[!"#$%&()\*\+,-\./:;<=>?@\[\\\]^_`{|}~\']'
call("StaticRegexReplace", given([string.printable, "é!"]), pattern=keras, rewrite="")
call("StaticRegexReplace", lines, pattern=each("<br />", "aa", r"b\\", "[a-c]"), rewrite="_")
call("StaticRegexReplace", lines, pattern=each(r"\s+", "[^a-z ]"), rewrite="_", replace_global=flags)
call("StaticRegexReplace", lines, pattern="([[:punct:]é])", rewrite=r" \1\\\0")
call("RegexReplace", grid, "[a-e]", "ab")

tokens, splits = given(["a", "b", "c", "d", "é", "f", ""]), given([0, 4, 4, 5, 7], "int64")
marks = {"separator": "|", "left_pad": "<", "right_pad": ">"}
widths = each([2], [3, 1], [5])
call("StringNGrams", tokens, splits, ngram_widths=widths, pad_width=each(0, 1), preserve_short_sequences=flags, **marks)
for row in (tokens, splits), (given([], "string"), given([0, 0])):
    call("StringNGrams", *row, ngram_widths=[2, 3], pad_width=-1, preserve_short_sequences=False, **marks)

call("StringToNumber", given(["1.5", " -2e3 ", "+.5", "7.", "-inf", "0x1A"]), out_type=each("float32", "float64"))
call("StringToNumber", given(["12", " -7 ", "+010", "2147483647"]), out_type=each("int32", "int64"))
call("AsString", each(given([0, -12, 2**62 + 1], "int64"), given([[3]]), given([-3, 65], "int8"), given([True, False])))
