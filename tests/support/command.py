"""Runs the command line, in this process or in one of its own."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

from nd4j2onnx.cli.main import cli

REPOSITORY = Path(__file__).resolve().parents[2]
EXAMPLE = REPOSITORY / "examples" / "spirals.zip"
COMMAND = [sys.executable, "-m", "nd4j2onnx"]


def invoke(*arguments, status=0):
    result = CliRunner().invoke(cli, [str(each) for each in arguments], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def offered(start, message):
    """The words of the command or the options that a message offers, up to the end of their clause."""
    return shlex.split(re.search(rf"{start}.*?(?=, |$)", message, re.MULTILINE)[0])


def spawn(*arguments, **settings):
    return subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=120, **settings)
