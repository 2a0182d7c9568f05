"""The fenced blocks of the documentation.

A block after `<!-- file: PATH -->` is a file's content, and one after `<!-- not run: REASON -->` is only shown.
One after `<!-- needs: PACKAGES -->` is run where those Python packages are installed.
"""

import re
import textwrap
from dataclasses import dataclass

from tests.support.command import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("README.md"), *REPOSITORY.glob("docs/*.md")])
_BLOCK = re.compile(
    r"^(?: *<!-- (?:file: (?P<file>\S+)|needs: (?P<needs>[\w ]+)|(?P<shown>not run):[^\n]*) -->\s*?\n)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    code: str
    file: str | None
    needs: list[str]


def blocks(text):
    return [
        Block(
            text.count("\n", 0, each.start("code")) + 1,
            each["language"],
            textwrap.dedent(each["code"]),
            each["file"],
            (each["needs"] or "").split(),
        )
        for each in _BLOCK.finditer(text)
        if not each["shown"]
    ]
