"""nd4j2onnx inspect"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.advice import listed
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.cli.options import as_arguments, format_option, reading_options
from nd4j2onnx.cli.sections import SectionedCommand
from nd4j2onnx.cli.status import status_line
from nd4j2onnx.cli.text import columns, labelled
from nd4j2onnx.errors import ConversionError, printable

_MAX_LAYERS = 200
# Most nodes of a graph are plumbing, and a long list would push the inputs and outputs off the screen.
_MAX_NODES = 40


@click.command(cls=SectionedCommand, short_help="Show what a model contains, and whether it converts.")
@click.argument("model", type=click.Path(readable=False))
@format_option
@click.option(
    "--weights", metavar="FILE.npz", type=click.Path(readable=False), help="Also save the weights, as NumPy arrays."
)
@click.option(
    "--starter-recipe",
    metavar="FILE",
    type=click.Path(readable=False),
    help="Also write a draft recipe for --recipe to this new file.",
)
@reading_options
def inspect(model: str, form: str, **options: Any) -> None:
    """Show a model's inputs, outputs and layers, and everything that would block its conversion.

    The exit status is 0 even if the model does not convert. Scripts can read `converts` in the JSON.
    """
    with status_line():
        facts = nd4j2onnx.inspect(model, **as_arguments(options))
    click.echo(json.dumps(facts, indent=1) if form == "json" else _text(facts))


def _text(facts: Mapping[str, Any]) -> str:
    non_finite = [f"{count:,} in {name}" for name, count in facts["non_finite"].items()]
    found = f"The model has {', '.join(facts['for_recipe'])}. --starter-recipe FILE writes a draft recipe."
    sections = {
        "saved by": [", ".join(facts["releases"]) or "unknown"],
        "evidence": facts["evidence"],
        "inputs": [str(TensorInfo(**each)) for each in facts["inputs"]],
        "outputs": [str(TensorInfo(**each)) for each in facts["outputs"]],
        "signatures": [line for key, each in facts["signatures"].items() for line in _signature(key, each)],
        "normalizer": [facts["normalizer"] or "none"],
        "parameters": [f"{facts['parameters']:,}"],
        "NaN or inf": non_finite or ["none"],
        "own classes": _own_classes(facts["own_classes"]),
        "recipe": [found] if facts["for_recipe"] else [],
        "notes": facts["notes"],
    }
    blockers = [f"- {ConversionError(**each)}".replace("\n", "\n  ") for each in facts["blockers"]]
    verdict = "\n".join(["It does not convert:", *blockers]) if blockers else "Nothing blocks its conversion."
    head = f"{printable(facts['file'])}: {facts['format']}\n{labelled(sections)}"
    most = _MAX_LAYERS if facts["format"].startswith("DL4J") else _MAX_NODES
    return "\n\n".join(filter(None, [head, _parts(facts["parts"], most), verdict]))


def _own_classes(uses: Sequence[Mapping[str, Any]]) -> list[str]:
    layers: dict[str, list[str]] = {}
    for each in uses:
        layers.setdefault(f"{each['name']} ({each['role']}) needs a {each['needs']}", []).append(each["layer"])
    return [f"{need}, for {listed(list(dict.fromkeys(names)))}" for need, names in layers.items()]


def _signature(key: str, sides: Mapping[str, Sequence[Mapping[str, Any]]]) -> list[str]:
    marks = {"inputs": "in ", "outputs": "out"}
    return [key, *(f"  {mark} {TensorInfo(**each)}" for side, mark in marks.items() for each in sides[side])]


def _parts(parts: Sequence[Mapping[str, Any]], most: int) -> str:
    if len(parts) <= most:
        rows = [[part["name"], part["kind"], f"{part['parameters']:,}"] for part in parts]
        return columns([["name", "kind", "parameters"], *rows]) if rows else ""
    parameters: Counter[str] = Counter()
    for part in parts:
        parameters[part["kind"]] += part["parameters"]
    rows = [[kind, count, f"{parameters[kind]:,}"] for kind, count in Counter(p["kind"] for p in parts).most_common()]
    return columns([["kind", "count", "parameters"], *rows]) + f"\n--format json lists all {len(parts):,}."
