"""`nd4j2onnx examples`."""

from __future__ import annotations

import click

import nd4j2onnx
from nd4j2onnx.errors import printable


@click.command()
@click.option("-o", "--output", "folder", metavar="DIR", default="examples", help="The default is examples.")
def examples(folder: str) -> None:
    """Copy the manual's example models to a new folder."""
    nd4j2onnx.copy_examples(folder)
    click.echo(printable(f"The examples are in the folder {folder!r}."))
