"""Writes the list of classes in docs/datavec.md from the op table. A test says when the page is behind."""

from pathlib import Path

from nd4j2onnx.table.table import builtin_table

PAGE = Path(__file__).resolve().parents[1] / "docs" / "datavec.md"
MARK = "<!-- tools/datavec_classes.py writes the rest of this page from the table. -->\n"
# The page is about datavec-api. The table may hold steps of other libraries too.
REGISTRY = set((PAGE.parents[1] / "tests" / "registry" / "datavec-api.txt").read_text().split())


def page():
    entries = sorted(
        (each for each in builtin_table() if each.datavec and each.datavec.name in REGISTRY),
        key=lambda each: (each.topic, each.datavec.name),
    )
    lines = ["", "| Converts | What it gives |", "|---|---|"]
    lines += [f"| `{each.datavec.name}` | {each.summary} |" for each in entries if not each.unsupported]
    lines += ["", "| Refused | Why |", "|---|---|"]
    for reason in dict.fromkeys(each.unsupported for each in entries if each.unsupported):
        names = ", ".join(f"`{each.datavec.name}`" for each in entries if each.unsupported == reason)
        lines.append(f"| {names} | {reason} |")
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
