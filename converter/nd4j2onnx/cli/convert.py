"""nd4j2onnx convert"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.api.summary import Summary, default_name
from nd4j2onnx.cli.options import as_arguments, gradient_options, reading_options
from nd4j2onnx.cli.sections import SectionedCommand
from nd4j2onnx.cli.status import status_line
from nd4j2onnx.cli.text import columns
from nd4j2onnx.cli.tf2onnx import tf2onnx_options, translate
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.host.mapping import ends_soon


@click.command(cls=SectionedCommand)
@click.argument("models", metavar="MODEL...", nargs=-1, type=click.Path(readable=False))
@click.option(
    "-o",
    "--output",
    type=click.Path(readable=False),
    help=(
        "The file to write, or the folder for several models. "
        "The default is MODEL's name with .onnx, in the current folder."
    ),
)
@reading_options
@gradient_options
@tf2onnx_options
@click.option(
    "--check/--no-check", default=True, help="Validate the ONNX file, and run it once on sample inputs. On by default."
)
@click.option(
    "-j",
    "--jobs",
    metavar="N",
    type=click.IntRange(min=1),
    help="How many models to convert at once. The default is one for each core.",
)
def convert(models: tuple[str, ...], output: str | None, jobs: int | None, **options: Any) -> None:
    """Convert models to ONNX.

    MODEL is a DL4J zip, a SameDiff file, a file of word vectors, or a TensorFlow SavedModel, checkpoint or frozen
    graph. The format is detected from the content. Most models need no options:

    \b
      nd4j2onnx convert model.zip -o model.onnx

    Then run `nd4j2onnx verify`, to compare the ONNX model's outputs with the original's.
    """
    if not (models := models + translate(options)):
        raise click.UsageError("Missing argument 'MODEL...'.")
    # Converting has no use for the threads that numpy's OpenBLAS would start, and they spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = as_arguments(options)
    if len(models) == 1 and not (output or "").endswith(("/", os.sep)):
        destination = output or "."
        if os.path.isdir(destination):
            destination = os.path.normpath(os.path.join(destination, default_name(models[0])))
        with status_line(), _as_last_call():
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
    click.echo(f"{len(results) - len(failures)} converted, {len(failures)} refused.")
    click.echo("Outputs were not compared with the originals'; `nd4j2onnx verify` does that.")
    sys.exit(1 if failures else 0)


@contextmanager
def _as_last_call() -> Iterator[None]:
    token = ends_soon.set(True)
    try:
        yield
    finally:
        ends_soon.reset(token)


def _table(models: Sequence[str], results: Sequence[Summary | ConversionError]) -> str:
    rows = [["model", "result", "detail"]]
    for model, result in zip(models, results, strict=True):
        if isinstance(result, Summary):
            rows.append([model, result.files[0], result.check or "not checked"])
        else:
            rows.append([model, "refused", result.cause.partition("\n")[0][:80]])
    return columns(rows)
