"""Upper and lower case. ONNX's own op depends on the machine's locales, so letters are replaced one by one."""

from __future__ import annotations

import functools
import re
import string

from nd4j2onnx.graph import call
from nd4j2onnx.recipes.datavec.cells import cell_of
from nd4j2onnx.recipes.datavec.columns import Column, ColumnType
from nd4j2onnx.recipes.datavec.patterns import literal, with_codes_as_characters
from nd4j2onnx.recipes.datavec.process import Process
from nd4j2onnx.recipes.datavec.saved import Saved

# No character above has a case.
_CASED_END = 0x1F000
# What lets a pattern tell apart letters that the file does not hold: a category, or a range beyond ASCII.
_WIDE_CLASS = re.compile(r"\\[pP]\{L[ult]\}|-[^\x00-\x7f][^\]]{0,200}\]")


def change_case(process: Process, saved: Saved) -> None:
    column, case = process.columns[saved.text("columnName")], saved.text("caseType")
    text, letters = process.read(column, "text"), _letters_that_matter(process.document)
    if case == "UPPER":
        changed = [each for each in _small_letters() if not letters.isdisjoint(each.upper())]
        if growing := [each for each in _small_letters() if len(each.upper()) > 1 and each not in changed]:
            rows = call("matches_text", text, pattern=f"(?s).*[{literal(''.join(growing))}].*")
            process.fail(rows, f"{column.name}: it has a rare letter that becomes several")
        args = {"letters": "".join(changed), "capitals": [each.upper() for each in changed]}
    else:
        args = {"letters": "".join(sorted(letters))}
    cell = cell_of("text", process.apply(saved, text, caseType=case, **args))
    process.columns.update(Column(column.name, ColumnType("String"), cell))


@functools.cache
def _small_letters() -> list[str]:
    return [each for each in map(chr, range(_CASED_END)) if each.upper() != each]


@functools.lru_cache(maxsize=1)
def _letters_that_matter(document: Saved) -> set[str]:
    """In both cases. Any other letter fails every comparison with the file's texts, whatever its case."""
    found = set(string.ascii_letters + "\N{COMBINING DOT ABOVE}")
    texts = document.all_texts | set(map(with_codes_as_characters, document.all_texts))
    for text in texts:
        found.update(text)
    if any(map(_WIDE_CLASS.search, texts)):
        found.update(_small_letters())
    return found | {each for letter in found for each in letter.lower() + letter.upper() + letter.upper().lower()}
