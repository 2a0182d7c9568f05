"""The fenced blocks of the documentation.

`sh` and `python` blocks are run. In a `console` block, each line that starts with `$ ` is run, and must print the lines
below it, errors and warnings included. There `...` stands for any text, and a line of only `...` for any lines.

A comment on the line before a block changes its meaning:

    <!-- file: PATH -->       it is that file's content
    <!-- not run: REASON -->  it is only shown
    <!-- needs: PACKAGES -->  it is run where those Python packages are installed
    <!-- fails -->            the last command of this `console` block exits with 1
    <!-- prints -->           it is what the `python` block before it prints
"""

import re
import textwrap
from dataclasses import dataclass

from tests.support.command import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("README.md"), *REPOSITORY.glob("docs/*.md")])
_BLOCK = re.compile(
    r"^(?: *<!-- (?:file: (?P<file>\S+)|needs: (?P<needs>[\w ]+)|(?P<shown>not run):[^\n]*|(?P<mark>fails|prints))"
    r" -->\s*?\n)?"
    r"(?P<indent> *)```(?P<language>\w*)\n(?P<code>.*?)^(?P=indent)```$",
    re.MULTILINE | re.DOTALL,
)
_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n", re.MULTILINE)
# Rounding differs between processors. The verdict before these figures is compared.
_ROUNDING = re.compile(r"(?<=largest absolute error )[-+.e\d]+, relative [-+.e\d]+")


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    code: str
    file: str | None
    needs: list[str]
    mark: str | None


def blocks(text):
    return [
        Block(
            text.count("\n", 0, each.start("code")) + 1,
            each["language"],
            textwrap.dedent(each["code"]),
            each["file"],
            (each["needs"] or "").split(),
            each["mark"],
        )
        for each in _BLOCK.finditer(text)
        if not each["shown"]
    ]


def commands(code):
    """Each command of a `console` block, with the output that is shown for it."""
    before, *parts = _COMMAND.split(code)
    assert not before, "a console block starts with `$ `"
    return list(zip(parts[::2], parts[1::2], strict=True))


def shows(shown, printed):
    def lines(text):
        return [_ROUNDING.sub("", line).rstrip() for line in text.rstrip().splitlines()]

    pattern = "".join(
        r"(?:.*\n)*" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines(shown)
    )
    return bool(re.fullmatch(pattern, "".join(f"{line}\n" for line in lines(printed))))
