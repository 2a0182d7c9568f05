"""The command group, and how errors and warnings reach the terminal."""

from __future__ import annotations

import atexit
import gc
import importlib
import itertools
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any, NoReturn

import click

from nd4j2onnx import __version__
from nd4j2onnx.cli.streams import guarded_streams
from nd4j2onnx.cli.text import CLEAR_LINE
from nd4j2onnx.errors import ConversionError, ConversionWarning, printable, unexpected
from nd4j2onnx.host.signals import stop_by_exception

# Each is a module of this package with a command of that name, imported only when it is used.
_COMMANDS = ("convert", "inspect", "verify", "capture", "ops", "examples")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"nd4j2onnx.cli.{cmd_name}"), cmd_name)
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and sys.platform == "win32":
            arguments = list(_expanded(command, arguments))
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        shown: set[str] = set()

        def show_once(message: Warning | str, *details: object, **named: object) -> None:
            if str(message) not in shown:
                shown.add(str(message))
                _show_warning(message)

        try:
            with warnings.catch_warnings():
                warnings.simplefilter("always", ConversionWarning)
                warnings.showwarning = show_once
                return super().invoke(ctx)
        except ConversionError as error:
            _fail(str(error))
        except (click.ClickException, click.exceptions.Exit, click.Abort):
            raise
        except Exception as error:
            if os.environ.get("ND4J2ONNX_DEBUG"):
                raise
            _fail(str(unexpected(error)))


def _expanded(command: click.Command, arguments: list[str]) -> Iterator[str]:
    """Windows leaves patterns to the program. Only a model's is expanded: a classpath's `*` is for Java."""
    import glob

    options = [each for each in command.params if isinstance(each, click.Option) and not each.is_flag]
    takes_value = {flag for option in options for flag in option.opts}
    for before, argument in itertools.pairwise(["", *map(os.path.expanduser, arguments)]):
        is_model = not isinstance(command, click.Group) and before not in takes_value and not argument.startswith("-")
        matches = sorted(glob.glob(argument, recursive=True)) if is_model and not os.path.exists(argument) else []
        yield from matches or [argument]


def _fail(message: str) -> NoReturn:
    click.echo(f"error: {message}", err=True)
    sys.exit(1)


def _show_warning(message: Warning | str) -> None:
    # On a terminal, the status line may be in the way.
    click.echo((CLEAR_LINE if sys.stderr.isatty() else "") + f"warning: {printable(message)}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="nd4j2onnx")
def cli() -> None:
    """Convert Deeplearning4j (DL4J), ND4J SameDiff and TensorFlow models to ONNX.

    Start with `nd4j2onnx convert MODEL`. Each command has its own --help.
    """


def main() -> None:
    stop_by_exception()
    # Graphs are many small objects that live long. Searching them for cycles often, and at exit, only costs time.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    with guarded_streams():
        cli(prog_name="nd4j2onnx", windows_expand_args=False)
