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
from nd4j2onnx.cli.sections import SectionedCommand
from nd4j2onnx.cli.status import status_line


def _files(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    pairs = [("", each) if os.path.exists(each) or "=" not in each else each.partition("=")[::2] for each in given]
    if len(dict(pairs)) < len(pairs):
        raise click.BadParameter("write NAME=FILE, once for each name")
    return dict(pairs) or None


@click.command(cls=SectionedCommand, short_help="Compare the ONNX model's outputs with the original's.")
@click.argument("source", metavar="MODEL", type=click.Path(readable=False))
@click.option(
    "--data",
    metavar="FILE",
    help=(
        "Inputs and expected outputs in one file: "
        "a CSV file whose header has their names, or an .npz with the keys in:NAME and out:NAME."
    ),
)
@click.option(
    "--input",
    "inputs",
    metavar="[NAME=]FILE",
    multiple=True,
    callback=_files,
    help="One input: a CSV, .npy or ND4J array file, or lines of text. Repeatable.",
)
@click.option(
    "--expected",
    metavar="[NAME=]FILE",
    multiple=True,
    callback=_files,
    help="One expected output, in the same formats. Repeatable.",
)
@click.option(
    "--classpath",
    metavar="JARS",
    help=(
        "Get the expected outputs by running the original in your own DL4J or ND4J. "
        "Takes jars or folders of jars, and needs a JDK."
    ),
)
@click.option("--onnx", metavar="FILE", help="Verify this ONNX file. By default, MODEL is converted again.")
@click.option(
    "--save",
    metavar="RUN.npz",
    help="Save the inputs and expected outputs, to verify later with --data and without Java.",
)
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="The seed of the random inputs that --classpath uses if you give none.",
)
@click.option(
    "--rtol", metavar="X", type=click.FloatRange(min=0), help="The relative tolerance. The default for float32 is 1e-4."
)
@click.option(
    "--atol",
    metavar="X",
    type=click.FloatRange(min=0),
    help="The absolute tolerance. The default for float32 is about 1e-5, scaled to the outputs.",
)
@format_option
@reading_options
@click.option(
    "--gradient-of",
    metavar="NAME",
    help="Also compare this value's gradients, which --data holds under the keys grad:NAME.",
)
@click.option("--loss", is_flag=True, help="Add inputs for a DL4J network's labels, and the output `loss`.")
def verify(source: str, form: str, **options: Any) -> None:
    """Compare the ONNX model's outputs with the original's. The exit status is 1 if they differ.

    MODEL is the original model. Get its outputs from your own DL4J, or from files that you recorded:

    \b
      nd4j2onnx verify model.zip --classpath target/dependency
      nd4j2onnx verify model.zip --data rows.csv
      nd4j2onnx verify model.zip --input x.csv --expected y.csv

    Repeat the options that you gave to `convert`, such as --recipe.
    """
    if not any(options[name] for name in ("data", "expected", "classpath")):
        raise click.UsageError("there is nothing to compare with: give --data, --input with --expected, or --classpath")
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
