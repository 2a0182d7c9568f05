"""Recorded cases: a saved model, with inputs and the outputs that the real framework gave. See docs/recording.md."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import onnx
import onnxruntime

import nd4j2onnx

ROOT = Path(__file__).resolve().parents[1] / "cases"


@dataclass(frozen=True)
class Case:
    folder: Path
    # A graph of many independent calls is tested one op at a time.
    part: str | None = None

    @property
    def name(self):
        return f"{self.folder.parent.name}/{self.folder.name}" + (f"/{self.part}" if self.part else "")

    @cached_property
    def facts(self):
        facts = json.loads((self.folder / "case.json").read_text(encoding="utf-8"))
        return facts | next(part for part in facts["parts"] if part["name"] == self.part) if self.part else facts

    def parts(self):
        return [Case(self.folder, part["name"]) for part in self.facts.get("parts", [])] or [self]

    @property
    def model(self):
        return self.folder / self.facts["config"] if "config" in self.facts else next(self.folder.glob("model.*"))

    @property
    def runs(self):
        return sorted(path.stem for path in self.folder.glob("run*.npz"))

    def arrays(self, file="run0", prefix=""):
        """The arrays of FILE.npz whose keys start with the prefix, which is taken off."""
        with np.load(self.folder / f"{file}.npz") as stored:
            keys = [key for key in stored if key.startswith(prefix) and self._has(key.partition(":")[2])]
            return {key.removeprefix(prefix): stored[key] for key in keys}

    def _has(self, name):
        return not self.part or name in self.facts["inputs"] or name in self.facts["outputs"]

    def inputs(self, file="run0"):
        return self.arrays(file, "in:")

    def expected(self, file="run0"):
        """By the names of the converted model's outputs."""
        return self.arrays(file, "out:") | {f"{name}-grad": array for name, array in self.arrays(file, "grad:").items()}

    def input_shapes(self):
        """None stands for an axis whose size differs between the runs."""
        shapes = {name: list(array.shape) for name, array in self.inputs().items()}
        for file in self.runs:
            for name, array in self.inputs(file).items():
                shapes[name] = [a if a == b else None for a, b in zip(shapes[name], array.shape, strict=True)]
        return shapes

    def options(self):
        """What a user would pass to convert() beside the model."""
        facts, gradient = self.facts, self.facts.get("gradient", {})
        options = {
            "outputs": None if facts["producer"].startswith("deeplearning4j") else facts["outputs"],
            "params": self.folder / "model.bin" if "config" in facts else None,
            "normalizer": self.folder / facts["normalizer"] if "normalizer" in facts else None,
            "saved_by": facts.get("saved_by"),
            "masks": [name for name in facts["inputs"] if f"{name}_mask" in facts["inputs"]],
            "recipe": next(self.folder.glob("recipe.yaml"), None),
            "input_shapes": facts.get("input_shapes"),
            "gradient_of": gradient.get("of"),
            "wrt": gradient.get("wrt"),
        }
        return {key: value for key, value in options.items() if value} | facts.get("options", {})

    def convert(self, **overrides):
        """Convert from the file alone, and state the input shapes only where it leaves a rank open."""
        options, shapes = self.options() | overrides, self.input_shapes()
        try:
            model = nd4j2onnx.convert(self.model, **options)
        except nd4j2onnx.ConversionError:
            model = None
        if model is None or ("input_shapes" not in options and not _has_ranks(model, shapes)):
            model = nd4j2onnx.convert(self.model, **({"input_shapes": shapes} | options))
        return model

    def assert_close(self, actual, expected, label=""):
        expected = expected.astype(object) if expected.dtype.kind == "U" else expected
        assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape), label
        if expected.dtype.kind == "f":
            wide = actual.astype(np.float64), expected.astype(np.float64)
            np.testing.assert_allclose(*wide, rtol=self.facts["rtol"], atol=self.facts["atol"], err_msg=label)
        else:
            np.testing.assert_array_equal(actual, expected, err_msg=label)

    def check(self, model):
        """Assert that a converted model is standard ONNX and gives the recorded values."""
        onnx.checker.check_model(model, full_check=True)
        domains = {imported.domain for imported in model.opset_import}
        assert domains <= {"", "ai.onnx", "ai.onnx.ml", *(function.domain for function in model.functions)}
        gradients = [f"{name}-grad" for name in self.facts.get("gradient", {}).get("wrt", [])]
        assert [output.name for output in model.graph.output] == self.facts["outputs"] + gradients
        assert self.runs
        for file in self.runs:
            actual = run(model, self.inputs(file))
            for name, expected in self.expected(file).items():
                self.assert_close(actual[name], expected, f"{self.name}, {file}, {name}")


def _has_ranks(model, shapes):
    ranks = {value.name: len(value.type.tensor_type.shape.dim) for value in model.graph.input}
    return all(ranks.get(name, len(shape)) == len(shape) for name, shape in shapes.items())


def load(name):
    """A case by its path under tests/cases, such as "dl4j/sample_dense"."""
    return Case(ROOT / name)


def every(pattern="*/*"):
    return [part for path in sorted(ROOT.glob(f"{pattern}/case.json")) for part in Case(path.parent).parts()]


def run(model, inputs):
    """Run a model in onnxruntime on those of the inputs that it takes. Returns its outputs by name."""
    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = 1
    settings.log_severity_level = 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), settings, ["CPUExecutionProvider"])
    fed = {value.name: inputs[value.name] for value in session.get_inputs()}
    # onnxruntime would end a string of numpy's own dtype at its first NUL.
    texts = {name: each.astype(object) for name, each in fed.items() if np.asarray(each).dtype.kind == "U"}
    results = session.run(None, fed | texts)
    return {value.name: np.asarray(result) for value, result in zip(session.get_outputs(), results, strict=True)}


def names(values):
    return [value.name for value in values]
