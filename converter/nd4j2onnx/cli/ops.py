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
from nd4j2onnx.cli.status import status_line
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
        help="Only ops of this ND4J family, such as scalar or custom.",
    ),
    click.option(
        "--topic",
        help="Only ops of this schema file, such as arithmetic.",
        shell_complete=lambda ctx, parameter, start: [topic for topic in _topics() if topic.startswith(start)],
    ),
    click.option(
        "--status",
        type=click.Choice(["direct", "composed", "unsupported"]),
        help="Only ops that become one ONNX op (direct), become several (composed), or do not convert.",
    ),
    click.option("--refused-by", metavar="ENGINE", help="Only ops that do not always convert for this --target."),
    click.option(
        "--onnx-alias/--no-onnx-alias",
        "has_onnx_alias",
        default=None,
        help="Only ops for which ND4J declares an ONNX name, or none.",
    ),
    click.option(
        "--tensorflow-alias/--no-tensorflow-alias",
        "has_tensorflow_alias",
        default=None,
        help="Only ops with a TensorFlow name, or with none.",
    ),
    click.option("--differentiable/--not-differentiable", default=None, help="Only ops with a gradient, or with none."),
    click.option("--format", "form", type=click.Choice(list(FORMATS)), default="text", help="The default is text."),
    schemas_option,
)


@click.group()
def ops() -> None:
    """Look up how ND4J's ops map to TensorFlow and ONNX."""


@ops.command()
@click.argument("name", shell_complete=_complete_op)
@format_option
@schemas_option
def show(name: str, form: str, schemas: tuple[str, ...]) -> None:
    """Describe one op.

    NAME is its ND4J, TensorFlow, DataVec or ONNX name.
    """
    with status_line():
        op = queries.show(name, schemas=schemas)
    click.echo(json.dumps(op, indent=1) if form == "json" else one_op(op))


@ops.command("list")
@_filters
def list_ops(form: str, **criteria: Any) -> None:
    """List the ops, and count those that convert."""
    with status_line():
        found = queries.find(**criteria)
    if not found and criteria["topic"] and criteria["topic"] not in _topics():
        raise click.BadParameter(f"the topics are {', '.join(_topics())}", param_hint="--topic")
    click.echo(FORMATS[form](found))


@ops.command()
@click.argument("words", nargs=-1)
@click.option("--opnum", "number", type=int, help="ND4J's number for an op. Each family has its own numbers.")
@click.option("--hash", callback=_integer, help="A custom op's hash.")
@click.option("--tensorflow", metavar="NAME", help="A TensorFlow op that maps to it.")
@click.option("--onnx", metavar="NAME", help="An ONNX op that it becomes, or that ND4J declares for it.")
@_filters
def find(words: tuple[str, ...], form: str, **criteria: Any) -> None:
    """Search for ops.

    WORDS are words to look for, or one number, which is taken as an opNum.
    """
    text = " ".join(words)
    if text.isascii() and text.isdigit() and len(text) < 20 and criteria["number"] is None:
        text, criteria["number"] = "", int(text)
    if not text and all(given in (None, ()) for given in criteria.values()):
        raise click.UsageError("give words or an option to search by; `ops list` lists every op")
    with status_line():
        found = queries.find(text, **criteria)
    if not found and form == "text":
        raise ConversionError(
            "no op matches", remedy="Try fewer words or filters. `nd4j2onnx ops list` lists every op."
        )
    click.echo(FORMATS[form](found))


@ops.command()
@click.argument("name", shell_complete=_complete_op)
@click.option("-o", "--output", type=click.Path(), help="The file to write. The default is NAME.onnx.")
@click.option("--gradient", is_flag=True, help="Write the nodes of the op's gradient.")
@opset_option
@schemas_option
def export(name: str, output: str | None, **options: Any) -> None:
    """Write one op as a small ONNX model.

    Open the file in a viewer, such as Netron, to see the op's nodes.
    """
    from nd4j2onnx.api.atomic import staged

    model = queries.export(name, **options)
    # A user's schema can give an op any name, and a name never chooses a path.
    output = output or re.sub(r"\W", "_", name) + ("-gradient" if options["gradient"] else "") + ".onnx"
    with staged(output) as path:
        path.write_bytes(model.SerializeToString())
    click.echo(printable(f"{output}: {', '.join(node.op_type for node in model.graph.node)}"))


@ops.command(short_help="Test ops by running their examples in onnxruntime.")
@click.argument("names", nargs=-1, shell_complete=_complete_op)
@click.option("--gradients", is_flag=True, help="Also compare gradients with finite differences.")
@format_option
@opset_option
@schemas_option
def check(names: tuple[str, ...], form: str, **options: Any) -> None:
    """Test ops by running their examples in onnxruntime.

    Without NAMES, it tests the ops of --schemas, or else every op.
    """
    with status_line():
        results = queries.check(names, **options)
    faults = [fault for fault in results.values() if fault]
    text = "\n".join([*faults, f"{len(results) - len(faults)} passed, {len(faults)} failed"])
    click.echo(json.dumps(results, indent=1) if form == "json" else text)
    sys.exit(1 if faults else 0)
