"""Hatch's build hook: derives what each op becomes, so that no query of an installed package has to."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

DERIVE = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
from nd4j2onnx.ops.store import for_the_wheel
pathlib.Path(sys.argv[2]).write_bytes(for_the_wheel())
"""


class Compositions(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        # An editable install follows the sources as they change, through the cache.
        if version == "editable":
            return
        written = Path(self.scratch.name, "compositions.txt")
        command = [sys.executable, "-B", "-c", DERIVE, Path(self.root, "converter"), written]
        subprocess.run(command, env=os.environ | {"XDG_CACHE_HOME": self.scratch.name}, check=True)
        build_data["force_include"][str(written)] = "nd4j2onnx/ops/compositions.txt"

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
