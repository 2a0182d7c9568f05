"""The options that say how a model is converted, shared by the commands that convert."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import click

from nd4j2onnx.advice import shape_option
from nd4j2onnx.limits import DEFAULT_OPSET, NEWEST_OPSET, OLDEST_OPSET
from nd4j2onnx.target.builtin import DEFAULT_TARGET, builtin_targets

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _names(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    r"""A name with a comma is put together again once the model is known. Where that is ambiguous, \, is a comma."""
    pieces = (piece.strip().replace("\\,", ",") for each in given for piece in re.split(r"(?<!\\),", each))
    return [piece for piece in pieces if piece] or None


def _size(text: str) -> int | str | None:
    if text.isascii() and text.isdigit() and len(text) < 20:
        return int(text)
    if text in ("?", "-1", "None", "none"):
        return None
    if not text.isidentifier():
        raise click.BadParameter(f"{text!r:.80} is neither a size nor a name for a dynamic axis")
    return text


def _shapes(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, Any] | None:
    # `ops` shares this module, and starts quicker without that one.
    from nd4j2onnx.options import run_together

    shapes = {}
    for each in given:
        name, equals, sizes = each.rpartition("=")
        if not equals or name.strip() in shapes:
            raise click.BadParameter("write NAME=N,3,224,224, once for each input")
        sizes = sizes.strip().strip("[]()").strip().removesuffix(",")
        pieces = [piece for size in sizes.split(",") for piece in run_together(size.strip()) or [size.strip()]]
        if len(pieces) > sizes.count(",") + 1:
            raise click.BadParameter(f"separate the sizes with commas: {shape_option(name.strip(), pieces)}")
        shapes[name.strip()] = [_size(piece) for piece in pieces] if sizes else []
    return shapes or None


def _pairs(ctx: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str] | None:
    pairs = {name.strip(): value for name, equals, value in (each.partition("=") for each in given) if equals}
    if len(pairs) < len(given):
        raise click.BadParameter(f"write {parameter.metavar}, once for each name")
    return pairs or None


def split_cuts(given: tuple[str, ...]) -> tuple[list[str], dict[str, list[int | str | None]]]:
    """The names, and the shapes that some of them are followed by, as in x:0[1,224,224,3]."""
    names, shapes = [], {}
    for piece in (piece for each in given for piece in re.split(r"(?<!\\),(?![^\[]*\])", each)):
        name = piece.strip().replace("\\,", ",")
        if shaped := re.fullmatch(r"(.+)\[([-\d?N, ]*)\]", name):
            name = shaped[1]
            shapes[name] = [_size(size.strip()) for size in shaped[2].split(",") if size.strip()]
        names += [name] if name else []
    return names, shapes


def list_option(name: str, help: str = "", *, hidden: bool = False) -> Decorator:
    return click.option(name, metavar="A,B", multiple=True, callback=_names, help=help, hidden=hidden)


def _pair_option(*names: str, metavar: str, help: str) -> Decorator:
    return click.option(*names, metavar=metavar, multiple=True, callback=_pairs, help=f"{help} Repeatable.")


def together(*options: Decorator) -> Decorator:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


schemas_option = click.option(
    "--schemas",
    metavar="DIR",
    multiple=True,
    type=click.Path(readable=False),
    help="A folder of YAML files that define ops or your own DL4J classes. Repeatable.",
)
format_option = click.option(
    "--format", "form", type=click.Choice(["text", "json"]), default="text", help="Print text (the default) or JSON."
)
opset_option = click.option(
    "--opset",
    metavar="N",
    type=click.IntRange(OLDEST_OPSET, NEWEST_OPSET),
    help=f"The version of ONNX's operator set. The default is {DEFAULT_OPSET}, or higher if the model needs it.",
)
shapes_option = click.option(
    "--input-shape",
    "input_shapes",
    metavar="NAME=N,3,224,224",
    multiple=True,
    callback=_shapes,
    help="Set an input's shape. A name or ? lets that axis have any size. Repeatable.",
)
params_option = click.option(
    "--params",
    metavar="FILE",
    type=click.Path(readable=False),
    help="The weights, if MODEL is only the JSON configuration of a DL4J network.",
)
reading_options = together(
    list_option("--outputs", "The layers or values to return, in this order."),
    shapes_option,
    click.option("--signature", metavar="KEY", help="The SavedModel signature to convert. `inspect` lists them."),
    click.option(
        "--cut-at",
        metavar="A,B",
        multiple=True,
        help="Make these layers or values the inputs, and drop what comes before them.",
    ),
    _pair_option("--set", "constants", metavar="NAME=VALUE", help="Replace an input with a constant."),
    _pair_option("--rename", metavar="OLD=NEW", help="Rename an input or an output."),
    _pair_option(
        "--layout",
        metavar="NAME=NCHW",
        help="Reorder the axes of an input or an output. N is the batch, C the channels, H the height and W the width.",
    ),
    opset_option,
    click.option(
        "--target",
        metavar="ENGINE",
        help=(
            f"The engine that will run the model: {', '.join(builtin_targets())}, or a YAML file that describes one. "
            f"The default is {DEFAULT_TARGET}."
        ),
    ),
    click.option(
        "--recipe",
        metavar="FILE",
        type=click.Path(readable=False),
        help=(
            "A YAML file of steps to add before and after the network, such "
            "as a TransformProcess, a tokenizer, image scaling or labels."
        ),
    ),
    click.option(
        "--layers",
        metavar="DIR",
        type=click.Path(readable=False),
        help="The folder in which `capture` saved your own SameDiff layers.",
    ),
    params_option,
    click.option(
        "--normalizer",
        metavar="FILE",
        type=click.Path(readable=False),
        help="Use this DL4J normalizer. By default, the one in the zip is used, if there is one.",
    ),
    click.option("--no-normalizer", is_flag=True, help="Leave the normalizer out, so the model takes normalized data."),
    click.option(
        "--saved-by",
        metavar="RELEASE",
        help=(
            "The DL4J or ND4J release that saved the file, such as 1.0.0-beta7. An error asks for it when it is needed."
        ),
    ),
    click.option(
        "--run-by",
        metavar="RELEASE",
        help="Match this DL4J release, if your application runs an old file in a later DL4J.",
    ),
    list_option("--masks", "Add a mask input, NAME_mask, for each of these DL4J inputs."),
    click.option(
        "--state",
        is_flag=True,
        help=(
            "Add inputs and outputs for the state that is kept between calls: "
            "that of rnnTimeStep, or variables that a SavedModel updates."
        ),
    ),
    click.option("--float32", is_flag=True, help="Convert a half-precision or double-precision model to float32."),
    click.option(
        "--dropout",
        type=click.Choice(["keep", "mean"]),
        help="SameDiff's dropout is random at inference too. Keep it random, or replace it with its mean.",
    ),
    schemas_option,
    click.option(
        "--optimize/--no-optimize",
        default=True,
        help="Simplify the graph without changing what it computes. On by default.",
    ),
)
gradient_options = together(
    click.option(
        "--gradient-of", metavar="NAME", help="The value to differentiate. It is summed if it is not a scalar."
    ),
    list_option("--wrt", "Differentiate with respect to these inputs or parameters. Each adds an output, NAME-grad."),
    click.option("--wrt-parameters", is_flag=True, help="Add every trainable parameter to --wrt."),
    click.option(
        "--feed-gradient",
        is_flag=True,
        help="Add an input that weights the elements of --gradient-of, instead of summing them.",
    ),
    click.option("--loss", is_flag=True, help="Add inputs for a DL4J network's labels, and the output `loss`."),
    click.option(
        "--parameters-as-inputs",
        is_flag=True,
        help="Make the trainable parameters inputs, so that your code can update them.",
    ),
)


def as_arguments(given: dict[str, Any]) -> dict[str, Any]:
    """The options as the arguments of `nd4j2onnx.convert`."""
    arguments = dict(given)
    if "cut_at" in arguments:
        names, shapes = split_cuts(arguments["cut_at"])
        if twice := shapes.keys() & (arguments["input_shapes"] or {}).keys():
            raise click.UsageError(f"the shape of {min(twice)!r} is given twice")
        arguments |= {"cut_at": names or None, "input_shapes": shapes | (arguments["input_shapes"] or {}) or None}
    if arguments.pop("no_normalizer"):
        if arguments["normalizer"]:
            raise click.UsageError("--normalizer and --no-normalizer exclude each other")
        arguments["normalizer"] = False
    if "wrt" in arguments and bool(arguments["gradient_of"]) != bool(arguments["wrt"] or arguments["wrt_parameters"]):
        raise click.UsageError("--gradient-of goes with --wrt or --wrt-parameters")
    if arguments.get("feed_gradient") and not arguments["gradient_of"]:
        raise click.UsageError("--feed-gradient goes with --gradient-of, and --wrt or --wrt-parameters")
    return arguments
