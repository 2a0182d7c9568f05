"""Recorded networks with users' own classes, and copies of them that a test can change."""

import json
import shutil
import zipfile

import nd4j2onnx
from tests.support.cases import Case
from tests.support.command import REPOSITORY

CASES = REPOSITORY / "tests" / "own_classes" / "cases"
EXAMPLES = REPOSITORY / "examples" / "custom_classes"


class Copy:
    """Change `configuration`, `entries` or `manifest`, then convert."""

    def __init__(self, name, folder):
        self.case = Case(shutil.copytree(CASES / name, folder / "copy"))
        self.model, self.layers = self.case.folder / "model.zip", self.case.folder / "layers"
        with zipfile.ZipFile(self.model) as archive:
            self.entries = {entry: archive.read(entry) for entry in archive.namelist()}
        self.configuration = json.loads(self.entries.pop("configuration.json"))
        self.manifest = json.loads((self.layers / "layers.json").read_bytes()) if self.layers.is_dir() else None

    def layer(self, index):
        return self.configuration["confs"][index]["layer"]

    def save(self):
        with zipfile.ZipFile(self.model, "w") as archive:
            for entry, content in {"configuration.json": json.dumps(self.configuration), **self.entries}.items():
                archive.writestr(entry, content)
        if self.manifest is not None:
            (self.layers / "layers.json").write_text(json.dumps(self.manifest))
        return self.model

    def convert(self, **options):
        defaults = self.case.options() | {"layers": None if self.manifest is None else self.layers}
        return nd4j2onnx.convert(self.save(), **defaults | options)
