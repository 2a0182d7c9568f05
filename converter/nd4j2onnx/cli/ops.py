"""nd4j2onnx ops"""

from __future__ import annotations

import json
import re
import sys
from typing import Any

import click

from nd4j2onnx import ops as queries
from nd4j2onnx.cli.listing import FORMATS
from nd4j2onnx.cli.op_text import one_op
from nd4j2onnx.cli.options import format_option, opset_option, schemas_option, together
from nd4j2onnx.errors import ConversionError, printable
from nd4j2onnx.table.entry import FAMILIES
from nd4j2onnx.table.search import listed, spellings
from nd4j2onnx.table.table import builtin_table


def _complete_op(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return sorted({spelling for spelling, _ in spellings(builtin_table()) if spelling.startswith(start)})


def _topics() -> list[str]:
    return sorted({entry.topic for entry in listed(builtin_table())})


def _integer(ctx: click.Context, parameter: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else int(text.removesuffix("L"), 0)
    except ValueError:
        raise click.BadParameter(f"{text!r} is not a decimal or hexadecimal integer") from None


_filters = together(
    click.option(
        "--family",
        type=click.Choice(FAMILIES, case_sensitive=False),
        metavar="FAMILY",
        help="Such as scalar or custom.",
    ),
    click.option(
        "--topic",
        help="The schema file, such as arithmetic.",
        shell_complete=lambda ctx, parameter, start: [topic for topic in _topics() if topic.startswith(start)],
    ),
    click.option("--status", type=click.Choice(["direct", "composed", "unsupported"])),
    click.option("--refused-by", metavar="ENGINE", help="A target that refuses it, wholly or in part."),
    click.option("--onnx-alias/--no-onnx-alias", "has_onnx_alias", default=None, help="With or without one."),
    click.option(
        "--tensorflow-alias/--no-tensorflow-alias", "has_tensorflow_alias", default=None, help="With or without one."
    ),
    click.option("--differentiable/--not-differentiable", default=None),
    click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text", show_default=True),
    schemas_option,
)


@click.group()
def ops() -> None:
    """Ask how ND4J's ops map to TensorFlow and ONNX."""


@ops.command()
@click.argument("name", shell_complete=_complete_op)
@format_option
@schemas_option
def show(name: str, form: str, schemas: tuple[str, ...]) -> None:
    """Describe one op, by its ND4J, TensorFlow, DataVec or ONNX name."""
    op = queries.show(name, schemas=schemas)
    click.echo(json.dumps(op, indent=1) if form == "json" else one_op(op))


@ops.command("list")
@_filters
def list_ops(form: str, **criteria: Any) -> None:
    """List the ops, with a summary of what converts."""
    found = queries.find(**criteria)
    if not found and criteria["topic"] and criteria["topic"] not in _topics():
        raise click.BadParameter(f"the topics are {', '.join(_topics())}", param_hint="--topic")
    click.echo(FORMATS[form](found))


@ops.command()
@click.argument("words", nargs=-1)
@click.option("--opnum", "number", type=int, help="An opNum, in every family or in --family.")
@click.option("--hash", callback=_integer, help="A custom op's hash.")
@click.option("--tensorflow", metavar="NAME", help="A TensorFlow op that maps to it.")
@click.option("--onnx", metavar="NAME", help="An ONNX op that it declares or emits.")
@_filters
def find(words: tuple[str, ...], form: str, **criteria: Any) -> None:
    """Find ops by words, opNum, hash, or a TensorFlow or ONNX name. A lone number is an opNum."""
    text = " ".join(words)
    if text.isascii() and text.isdigit() and criteria["number"] is None:
        text, criteria["number"] = "", int(text)
    if not text and all(given in (None, ()) for given in criteria.values()):
        raise click.UsageError("give words or an option to search by; `ops list` lists every op")
    found = queries.find(text, **criteria)
    if not found and form == "text":
        raise ConversionError("no op matches")
    click.echo(FORMATS[form](found))


@ops.command()
@click.argument("name", shell_complete=_complete_op)
@click.option("-o", "--output", type=click.Path(), help="The file to write. By default here, under NAME with .onnx.")
@click.option("--gradient", is_flag=True, help="Write the gradient's subgraph.")
@opset_option
@schemas_option
def export(name: str, output: str | None, **options: Any) -> None:
    """Write an op's subgraph as a model, to open in Netron."""
    from nd4j2onnx.api.atomic import staged

    model = queries.export(name, **options)
    # A user's schema can give an op any name, and a name never chooses a path.
    output = output or re.sub(r"\W", "_", name) + ("-gradient" if options["gradient"] else "") + ".onnx"
    with staged(output) as path:
        path.write_bytes(model.SerializeToString())
    click.echo(printable(f"{output}: {', '.join(node.op_type for node in model.graph.node)}"))


@ops.command(short_help="Build ops' subgraphs and run them in onnxruntime.")
@click.argument("names", nargs=-1, shell_complete=_complete_op)
@click.option("--gradients", is_flag=True, help="Also compare gradients with central differences, in double.")
@format_option
@opset_option
@schemas_option
def check(names: tuple[str, ...], form: str, **options: Any) -> None:
    """Build ops' subgraphs and run them in onnxruntime: the named ones, those of --schemas, or all."""
    results = queries.check(names, **options)
    faults = [fault for fault in results.values() if fault]
    text = "\n".join([*faults, f"{len(results) - len(faults)} passed, {len(faults)} failed"])
    click.echo(json.dumps(results, indent=1) if form == "json" else text)
    sys.exit(1 if faults else 0)
