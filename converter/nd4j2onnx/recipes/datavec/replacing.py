"""String.replaceAll and String.split. ONNX splits only at a fixed text, so only simple patterns convert."""

from __future__ import annotations

import re
from dataclasses import dataclass

from nd4j2onnx.graph import Value, Verbatim, call, call_many
from nd4j2onnx.limits import MAX_REPLACED_CHARACTERS
from nd4j2onnx.recipes.datavec.columns import Column
from nd4j2onnx.recipes.datavec.patterns import LINE_ENDS, Characters, Item, literal, parse, refusal, union
from nd4j2onnx.recipes.datavec.process import Process
from nd4j2onnx.recipes.datavec.saved import Saved

_TOO_GENERAL = "ONNX can replace and split only at a fixed text, or at one class of characters"
# Marks an end of a text, so that an anchored text can be replaced like any other. Unicode keeps it from use.
_MARK = "\uffff"


@dataclass(frozen=True)
class _Simple:
    """A fixed text, or a class of characters; at any place, or at the start (^) or the end ($)."""

    target: str | Characters
    anchor: str = ""
    runs: bool = False
    may_be_empty: bool = False


def replace_all(process: Process, saved: Saved, column: Column, text: Value, pattern: str, replacement: str) -> Value:
    if not re.fullmatch(r"(?s)(\\.|[^\\$])*", replacement):
        raise refusal(pattern, f"its replacement {replacement!r:.40} refers to a group")
    new, forms = Verbatim(re.sub(r"(?s)\\(.)", r"\1", replacement)), _forms(pattern)
    # Trimming both ends is the same as trimming one and then the other.
    is_trim = not new and sorted(form.anchor for form in forms) == ["$", "^"]
    if (len(forms) > 1 and not is_trim) or (new and forms[0].may_be_empty):
        raise refusal(pattern, _TOO_GENERAL)
    for form in sorted(forms, key=lambda form: form.anchor == "$"):
        if unsure := _unsure(form):
            rows = call("matches_text", text, pattern=Verbatim(unsure))
            process.fail(rows, f"{column.name}: ONNX cannot tell what the pattern replaces in it")
        if isinstance(form.target, Characters):
            text, too_long = _replace_class(pattern, form, form.target, text, new)
            process.fail(too_long, f"{column.name}: it has over 255 characters in a row to replace")
        elif form.anchor:
            mark = process.filled(_MARK, "text")
            marked = call("concatenate_texts", *([text, mark] if form.anchor == "$" else [mark, text]))
            old = form.target + _MARK if form.anchor == "$" else _MARK + form.target
            text = call("replace_text", process.apply(saved, marked, old=old, new=new), old=_MARK, new="")
        else:
            text = process.apply(saved, text, old=Verbatim(form.target), new=new)
    return text


def with_one_delimiter(text: Value, pattern: str) -> tuple[Value, str]:
    """A text and a fixed delimiter that split into the same pieces as the text and the pattern."""
    form, *others = _forms(pattern)
    if others or form.anchor or form.may_be_empty:
        raise refusal(pattern, _TOO_GENERAL)
    if isinstance(form.target, str):
        return text, Verbatim(form.target)
    if len(form.target) > MAX_REPLACED_CHARACTERS and not form.runs:
        raise refusal(pattern, _TOO_GENERAL)
    delimiter = chr(form.target.ranges[0][0])
    return _replace_class(pattern, form, form.target, text, delimiter)[0], delimiter


def _replace_class(pattern: str, form: _Simple, target: Characters, text: Value, new: str) -> list[Value]:
    listed = min(target, ~target, key=len)
    if not 0 < len(listed) <= MAX_REPLACED_CHARACTERS:
        raise refusal(pattern, f"a class must have, or lack, from 1 to {MAX_REPLACED_CHARACTERS} characters")
    shape = {"negated": listed is not target, "runs": form.runs, "anchor": form.anchor}
    if shape["negated"] and form.anchor and not form.runs:
        raise refusal(pattern, _TOO_GENERAL)
    args = {"characters": Verbatim(listed.spelled()), "new": new, **shape}
    return call_many("java_replace_characters", 2, text, node="", **args)


def _unsure(form: _Simple) -> str:
    """A pattern for the texts that the form cannot handle. Java's $ also matches before a last line break."""
    cases = [f".*{literal(_MARK)}.*"] if form.anchor and isinstance(form.target, str) else []
    if form.anchor == "$":
        target = form.target
        ranges = target.ranges if form.runs and isinstance(target, Characters) else ()
        ends = [end for end in LINE_ENDS if not any(first <= ord(end) <= last for first, last in ranges)]
        cases += [f".*{literal(end)}" for end in ends]
    return "(?s)" + "|".join(cases) if cases else ""


def _forms(pattern: str) -> list[_Simple]:
    forms = [_form(pattern, branch) for branch in parse(pattern)]
    classes = [_as_class(form.target) for form in forms if not form.anchor and not form.runs and not form.may_be_empty]
    if 1 < len(forms) == len(classes) and all(classes):
        return [_Simple(union(each for each in classes if each))]
    return forms


def _as_class(target: str | Characters) -> Characters | None:
    if isinstance(target, Characters):
        return target
    return Characters(((ord(target), ord(target)),)) if len(target) == 1 else None


def _form(pattern: str, items: list[Item]) -> _Simple:
    anchor = ""
    if items and items[0].part == "^":
        anchor, items = "^", items[1:]
    elif items and items[-1].part == "$":
        anchor, items = "$", items[:-1]
    classes = [item.part for item in items if isinstance(item.part, Characters) and not item.part.categories]
    if not items or len(classes) < len(items) or any(item.lazy for item in items):
        raise refusal(pattern, _TOO_GENERAL)
    if all(len(each) == 1 for each in classes) and all(item.least == item.most == 1 for item in items):
        return _Simple("".join(each.spelled() for each in classes), anchor)
    if len(items) > 1 or items[0].least > 1 or items[0].most not in (1, None):
        raise refusal(pattern, _TOO_GENERAL)
    return _Simple(classes[0], anchor, runs=items[0].most is None, may_be_empty=items[0].least == 0)
