"""nd4j2onnx convert"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.api.summary import Summary, default_name
from nd4j2onnx.cli.options import as_arguments, gradient_options, reading_options
from nd4j2onnx.cli.status import status_line
from nd4j2onnx.cli.text import columns
from nd4j2onnx.cli.tf2onnx import tf2onnx_options, translate
from nd4j2onnx.errors import ConversionError


@click.command()
@click.argument("models", metavar="MODEL...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    help="The file to write, or the folder for several. By default here, under MODEL's name with .onnx.",
)
@reading_options
@gradient_options
@tf2onnx_options
@click.option("--check/--no-check", default=True, help="Check the result and run it on made-up inputs (the default).")
@click.option(
    "-j", "--jobs", type=click.IntRange(min=1), help="How many models to convert at once; by default one a core."
)
def convert(models: tuple[str, ...], output: str | None, jobs: int | None, **options: Any) -> None:
    """Convert models to ONNX."""
    if not (models := models + translate(options)):
        raise click.UsageError("Missing argument 'MODEL...'.")
    arguments = as_arguments(options)
    if len(models) == 1 and not (output or "").endswith(("/", os.sep)):
        destination = output or "."
        if os.path.isdir(destination):
            destination = os.path.normpath(os.path.join(destination, default_name(models[0])))
        with status_line():
            summary = nd4j2onnx.convert_file(models[0], destination, **arguments)
        click.echo(summary)
        return
    if output and output.lower().endswith(".onnx"):
        raise click.UsageError("with several models, -o names a folder")
    with status_line():
        results = nd4j2onnx.convert_files(models, output or ".", jobs=jobs, **arguments)
    failures = [result for result in results if isinstance(result, ConversionError)]
    for failure in failures:
        click.echo(f"error: {failure}", err=True)
    click.echo(_table(models, results))
    click.echo(f"{len(results) - len(failures)} converted, {len(failures)} refused. Values were not compared.")
    sys.exit(1 if failures else 0)


def _table(models: Sequence[str], results: Sequence[Summary | ConversionError]) -> str:
    rows = [["model", "result", "detail"]]
    for model, result in zip(models, results, strict=True):
        if isinstance(result, Summary):
            rows.append([model, result.files[0], result.check or "not checked"])
        else:
            rows.append([model, "refused", result.cause.partition("\n")[0][:80]])
    return columns(rows)
