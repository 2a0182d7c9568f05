"""nd4j2onnx capture"""

from __future__ import annotations

from typing import Any

import click

import nd4j2onnx
from nd4j2onnx.advice import command
from nd4j2onnx.cli.options import params_option, schemas_option, shapes_option
from nd4j2onnx.cli.status import status_line
from nd4j2onnx.cli.text import columns
from nd4j2onnx.errors import printable


@click.command(short_help="Save your own SameDiff layers, for `convert --layers`.")
@click.argument("model", type=click.Path(readable=False))
@click.option("--classpath", metavar="JARS", required=True, help="Your DL4J and your own classes, as jars or folders.")
@click.option("-o", "--output", "folder", metavar="DIR", required=True, help="The folder to write.")
@shapes_option
@params_option
@schemas_option
def capture(model: str, folder: str, **options: Any) -> None:
    """Save the graph of each layer and vertex that your own class defines in SameDiff.

    This starts Java and runs your code: the classes on the classpath that MODEL names. Use it only on a model that
    you trust. Each graph is compared with what DL4J computes. Then `convert --layers DIR` needs no Java.
    """
    with status_line():
        layers = nd4j2onnx.capture(model, folder, **options)
    rows = [[key, each["class"], each["file"], _shapes(each["input_shapes"])] for key, each in layers.items()]
    click.echo(columns([["layer", "class", "file", "input shapes"], *rows]))
    click.echo(printable(f"Every saved graph matches DL4J's outputs. Convert with {command('--layers', folder)}"))


def _shapes(shapes: list[list[int | None]]) -> str:
    return " ".join(f"[{', '.join('?' if size is None else str(size) for size in shape)}]" for shape in shapes)
