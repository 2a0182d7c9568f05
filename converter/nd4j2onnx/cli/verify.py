"""nd4j2onnx verify"""

from __future__ import annotations

import dataclasses
import json
import math
import os
import sys
from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.cli.options import as_arguments, format_option, reading_options
from nd4j2onnx.cli.status import status_line


def _files(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    pairs = [("", each) if os.path.exists(each) or "=" not in each else each.partition("=")[::2] for each in given]
    if len(dict(pairs)) < len(pairs):
        raise click.BadParameter("write NAME=FILE, once for each name")
    return dict(pairs) or None


@click.command()
@click.argument("source", metavar="MODEL", type=click.Path(readable=False))
@click.option("--data", metavar="RUN.npz", help="A recorded run, keyed in:NAME and out:NAME, or a CSV with a header.")
@click.option(
    "--input",
    "inputs",
    metavar="[NAME=]FILE",
    multiple=True,
    callback=_files,
    help="An input, as .npy, an ND4J array, CSV, or lines of text.",
)
@click.option("--expected", metavar="[NAME=]FILE", multiple=True, callback=_files, help="An output, likewise.")
@click.option(
    "--classpath", metavar="JARS", help="Run the original with your own DL4J or ND4J: jars, or folders of them."
)
@click.option("--onnx", metavar="FILE", help="Check this file instead of a fresh conversion.")
@click.option("--save", metavar="RUN.npz", help="Save the run, to verify later with --data and without Java.")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="For the inputs that --classpath makes up.")
@click.option("--rtol", type=click.FloatRange(min=0), help="The relative tolerance; by default 1e-4 for float.")
@click.option("--atol", type=click.FloatRange(min=0), help="The absolute tolerance; by default from 1e-5 for float.")
@format_option
@reading_options
@click.option("--gradient-of", metavar="NAME", help="The value whose gradients --data holds, keyed grad:NAME.")
@click.option("--loss", is_flag=True, help="Give a DL4J network label inputs and the value `loss`.")
def verify(source: str, form: str, **options: Any) -> None:
    """Compare the converted model's values with the original's. Exits with 1 on a mismatch."""
    if not any(options[name] for name in ("data", "expected", "classpath")):
        raise click.UsageError("give --data, --input with --expected, or --classpath")
    if options["expected"] and options["classpath"]:
        raise click.UsageError("--expected and --classpath exclude each other")
    with status_line():
        result = nd4j2onnx.verify(source, **as_arguments(options))
    facts = {"matches": result.matches, "first_divergence": result.first_divergence}
    facts |= dataclasses.asdict(result, dict_factory=_without_non_finite)
    click.echo(json.dumps(facts, indent=1) if form == "json" else result)
    sys.exit(0 if result.matches else 1)


def _without_non_finite(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: None if isinstance(each, float) and not math.isfinite(each) else each for name, each in fields}
