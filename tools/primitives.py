"""Writes the table of docs/primitives.md from schemas/primitives.yaml. A test says when the page is behind."""

from pathlib import Path

from nd4j2onnx.table.arguments import REQUIRED
from nd4j2onnx.table.table import builtin_table

PAGE = Path(__file__).resolve().parents[1] / "docs" / "primitives.md"
HEADINGS = "| Call | Result | Args |\n|---|---|---|\n"


def call(entry):
    inputs = [f"*{each.name}" if each.variadic else each.name + "=None" * each.optional for each in entry.inputs]
    args = [f"{name}={'...' if arg.default is REQUIRED else repr(arg.default)}" for name, arg in entry.args.items()]
    return f"{entry.name}({', '.join(inputs + args)})".replace("'", '"')


def row(entry):
    meanings = "; ".join(f"`{name}`: {arg.meaning}" for name, arg in entry.args.items())
    cells = [f"`{call(entry)}`", entry.summary, meanings]
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n"


def page():
    introduction = PAGE.read_text(encoding="utf-8").partition(HEADINGS)[0]
    return introduction + HEADINGS + "".join(row(entry) for entry in builtin_table() if entry.topic == "primitives")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
