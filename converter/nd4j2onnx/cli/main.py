"""The command group, and how errors and warnings reach the terminal."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import signal
import sys
import warnings
from typing import Any, NoReturn

import click

from nd4j2onnx import __version__
from nd4j2onnx.cli.text import CLEAR_LINE
from nd4j2onnx.errors import ConversionError, ConversionWarning, printable, unexpected

# Each is a module of this package with a command of that name, imported only when it is used.
_COMMANDS = ("convert", "inspect", "verify", "ops")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(importlib.import_module(f"nd4j2onnx.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("default", ConversionWarning)
                warnings.showwarning = _show_warning
                return super().invoke(ctx)
        except ConversionError as error:
            _fail(str(error))
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("ND4J2ONNX_DEBUG"):
                raise
            _fail(str(unexpected(error)))


def _fail(message: str) -> NoReturn:
    click.echo(f"error: {message}", err=True)
    sys.exit(1)


def _show_warning(message: Warning | str, *details: object, **named: object) -> None:
    # On a terminal, the status line may be in the way.
    click.echo((CLEAR_LINE if sys.stderr.isatty() else "") + f"warning: {printable(message)}", err=True)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="nd4j2onnx")
def cli() -> None:
    """Convert Deeplearning4j, ND4J SameDiff and frozen TensorFlow models to ONNX."""


def main() -> None:
    # Stopping by an exception lets unfinished output be removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Graphs are many small objects that live long. Searching them for cycles often, and at exit, only costs time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    cli(prog_name="nd4j2onnx")
