"""nd4j2onnx convert"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.cli.options import as_arguments, gradient_options, reading_options


@click.command()
@click.argument("model", type=click.Path())
@click.option("-o", "--output", type=click.Path(), help="The file to write. By default MODEL's name with .onnx, here.")
@reading_options
@gradient_options
@click.option("--check/--no-check", default=True, help="Check the result and run it on made-up inputs (the default).")
def convert(model: str, output: str | None, check: bool, **options: Any) -> None:
    """Convert a model to ONNX."""
    destination = output or f"{Path(model).stem}.onnx"
    click.echo(nd4j2onnx.convert_file(model, destination, check=check, **as_arguments(options)))
