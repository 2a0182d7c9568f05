"""The fenced blocks of the documentation.

A block after `<!-- file: PATH -->` is a file's content, and one after `<!-- not run: REASON -->` is only shown.
"""

import re
import textwrap
from dataclasses import dataclass

from tests.support.command import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("README.md"), *REPOSITORY.glob("docs/*.md")])
_BLOCK = re.compile(
    r"^(?: *<!-- (?:file: (?P<file>\S+)|(?P<shown>not run):[^\n]*) -->\s*?\n)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    code: str
    file: str | None


def blocks(text):
    return [
        Block(
            text.count("\n", 0, each.start("code")) + 1, each["language"], textwrap.dedent(each["code"]), each["file"]
        )
        for each in _BLOCK.finditer(text)
        if not each["shown"]
    ]
