"""Converts a recorded random model, and compares its values, its steps and its gradients with the framework's."""

from __future__ import annotations

import faulthandler
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from comparing.tally import Verdict

import nd4j2onnx
from tests.support import cases

SECONDS = 300
# By seed. None is the converter's own choice.
OPSETS = (None, None, None, 13, None, 21, 24)
# How a warning says that the conversion departs from a fault of the framework.
DEPARTS = "; the conversion "


def judge_all(folders: list[Path]) -> Iterator[tuple[Verdict, str]]:
    """In a process of its own, since onnxruntime may abort."""
    pool = ProcessPoolExecutor(1)
    for folder in folders:
        try:
            yield pool.submit(judge, folder).result()
        except BrokenProcessPool:
            pool = ProcessPoolExecutor(1)
            yield Verdict.FAILED, "\n".join(["The process died or hung.", *cases.Case(folder).facts["steps"]])
    pool.shutdown()


def judge(folder: Path) -> tuple[Verdict, str]:
    if not (folder / "case.json").exists():
        return Verdict.NOT_RUN, (folder / "failure.txt").read_text()
    faulthandler.dump_traceback_later(SECONDS, exit=True)
    onnxruntime.set_default_logger_severity(4)
    trial = Trial(cases.Case(folder), int(folder.name))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", nd4j2onnx.ConversionWarning)
        verdict, details = trial.verdict()
    faulthandler.cancel_dump_traceback_later()
    if verdict is Verdict.AGREED:
        return verdict, ""
    warned = sorted({str(each.message) for each in caught if each.category is nd4j2onnx.ConversionWarning})
    # A warning excuses a difference only if it is about the layer where that begins, as far as that is known.
    layer = f"'{trial.culprit}'" if trial.culprit else ""
    if verdict is Verdict.DIFFERED and any(DEPARTS in each and layer in each for each in warned):
        verdict = Verdict.WARNED
    return verdict, "\n".join([details, f"Options: {trial.options}", *warned, *trial.case.facts["steps"]])


class Trial:
    def __init__(self, case: cases.Case, seed: int) -> None:
        self.case, self.seed = case, seed
        self.opset = OPSETS[seed % len(OPSETS)]
        self.culprit = ""
        # Those of the latest conversion.
        self.options: dict[str, Any] = {}

    def verdict(self) -> tuple[Verdict, str]:
        try:
            # Before opset 14, ONNX cannot reshape to a size that is 0 at run time: see docs/converting.md.
            if self.opset == 13 and self._has_empty_values():
                self.opset = 14
            self._check_values()
            if (self.case.folder / "slopes.npz").exists():
                self._check_slopes()
            if (self.case.folder / "step0.npz").exists():
                self._check_steps()
        except nd4j2onnx.ConversionError as error:
            return Verdict.REFUSED, str(error).removeprefix(f"{self.case.model}: ")
        except AssertionError as error:
            return Verdict.DIFFERED, f"{' '.join(str(error).split())[:500]}\n{self._culprit()}"
        # ONNX's checker and onnxruntime have no common base class for their errors.
        except Exception as error:
            return Verdict.FAILED, repr(error)[:500]
        return Verdict.AGREED, ""

    def _convert(self, **options: Any) -> Session:
        self.options = options | {"opset": self.opset}
        try:
            model = self.case.convert(**self.options)
        except nd4j2onnx.ConversionError as error:
            # A user would do as these two remedies say.
            if self.opset and "opset" in str(error):
                self.opset = None
                return self._convert(**options)
            if "--saved-by" in str(error) and "saved_by" not in options:
                return self._convert(**options, saved_by=self._release())
            raise
        onnx.checker.check_model(model, full_check=True)
        return Session(model)

    def _has_empty_values(self) -> bool:
        files = [path.stem for path in self.case.folder.glob("*.npz")]
        return any(not each.size for file in files for each in self.case.arrays(file).values())

    def _release(self) -> str:
        return str(self.case.facts["producer"].split()[1])

    def _told_release(self) -> dict[str, str]:
        """A file that could be from several releases gets the values of none in particular."""
        return {"saved_by": self._release()} if self.case.facts["producer"].startswith("deeplearning4j") else {}

    def _compare(self, results: dict[str, np.ndarray], file: str) -> None:
        for name, expected in self.case.expected(file).items():
            self.case.assert_close(results[name], expected, f"{file}, {name}")

    def _check_values(self) -> None:
        session = self._convert(**self._told_release())
        for file in self.case.runs:
            self._compare(session.run(self.case.inputs(file)), file)

    def _check_steps(self) -> None:
        session = self._convert(state=True, **self._told_release())
        first = next(iter(self.case.inputs("step0").values()))
        state = {
            each.name: np.zeros((len(first), each.shape[1]), first.dtype)
            for each in session.inputs
            if each.name not in self.case.facts["inputs"]
        }
        for file in ("step0", "step1", "step2"):
            # The generator tried only whole sequences, and a state that is carried further can overflow.
            if not all(np.isfinite(each).all() for each in self.case.expected(file).values()):
                break
            results = session.run(self.case.inputs(file) | state)
            self._compare(results, file)
            state = {name: results[f"{name}_next"] for name in state}

    def _check_slopes(self) -> None:
        """The gradient along a direction is the slope that the framework's own values have there."""
        case = self.case
        ((output, weights),) = case.arrays("slopes", "weights:").items()
        slopes, directions = case.arrays("slopes", "slope:"), case.arrays("slopes", "direction:")
        options = {"gradient_of": output, "wrt": list(slopes), "feed_gradient": True, "float32": self.seed % 3 == 0}
        session = self._convert(**options, **self._told_release())
        feed = case.inputs() | {f"{output}-grad": weights}
        if options["float32"]:
            feed = {name: each.astype(np.float32) if each.dtype == np.float64 else each for name, each in feed.items()}
        results = session.run(feed)
        for name, slope in slopes.items():
            gradient = results[f"{name}-grad"]
            assert gradient.shape == directions[name].shape, f"the gradient of {name} has the shape {gradient.shape}"
            terms = gradient * directions[name]
            allowed = case.facts["atol"] + case.facts["rtol"] * np.linalg.norm(terms.ravel())
            assert abs(terms.sum() - slope) <= allowed, f"the slope along {name} is {slope}, not {terms.sum()}"

    def _culprit(self) -> str:
        """The first value that differs from what the framework gave as the model grew, step by step."""
        case = self.case
        trials = sorted(path.stem for path in case.folder.glob("trial*.npz"))
        for file, trial in zip(case.runs, trials, strict=False):
            for step, (name, expected) in enumerate(case.arrays(trial, "out:").items()):
                try:
                    model = case.convert(outputs=[name], opset=self.opset, optimize=False, **self._told_release())
                    case.assert_close(cases.run(model, case.inputs(file))[name], expected)
                except Exception:
                    self.culprit = name
                    return f"It begins at value {step + 1}, {name}, in {file}."
        return "Unoptimised, each step agrees with its trial." if trials else ""


class Session:
    def __init__(self, model: onnx.ModelProto) -> None:
        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), settings, ["CPUExecutionProvider"])
        self.inputs = self._session.get_inputs()

    def run(self, feed: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        results = self._session.run(None, {each.name: feed[each.name] for each in self.inputs})
        return {each.name: np.asarray(value) for each, value in zip(self._session.get_outputs(), results, strict=True)}
