"""The model as the user's own DL4J or ND4J runs it."""

from __future__ import annotations

import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from nd4j2onnx import progress
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof import java
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.source import Source

_ENTRIES = ("configuration.json", "coefficients.bin", "normalizer.bin")


class Original:
    def __init__(self, source: FilePath, options: Options, classpath: FilePath, scratch: Path) -> None:
        if options.state or options.gradient_of or options.loss:
            raise ConversionError(
                "--classpath compares plain outputs", remedy="Leave out --state, --loss and gradients, or use --data."
            )
        with Source(source) as opened:
            if find_reader(opened)[0] == "TensorFlow":
                raise ConversionError(
                    "--classpath runs DL4J and SameDiff models, and this is a TensorFlow graph",
                    remedy="Record a run in TensorFlow, and give it as --data.",
                )
        self._source, self._classpath = source, str(classpath)
        self._job = java.Job(
            _unpacked(source, scratch / "model"),
            [],
            params=_unpacked(options.params, scratch / "params") if options.params else None,
            normalizer=_unpacked(options.normalizer, scratch / "normalizer") if options.normalizer else None,
        )
        if options.normalizer is False:
            self._job = replace(self._job, normalizer=False)
        self.release = ""

    def outputs(self, feed: Mapping[str, Array], names: Sequence[str]) -> dict[str, Array]:
        progress.report("running the original in Java")
        return dict(self._run(replace(self._job, runs=[feed], outputs=names)).outputs)

    def layers(self, feed: Mapping[str, Array]) -> dict[str, Array]:
        """A run of its own: keeping every activation takes far more memory, and some networks fail at it."""
        progress.report("recording the layers in Java")
        return dict(self._run(replace(self._job, runs=[feed], outputs=[], activations=True)).activations)

    def _run(self, job: java.Job) -> java.Run:
        try:
            recording = java.record(job, self._classpath)
        except ConversionError as error:
            error.file = str(self._source)
            raise
        self.release = recording.release
        return recording.runs[0]


def _unpacked(path: FilePath, copy: Path) -> Path:
    """The file as the library wrote it, which is the only form that it loads."""
    with located(file=str(path)), Source(path) as source:
        if not source.members:
            copy.write_bytes(source.data)
            return copy
        configurations = [name for name in source.members if name.rpartition("/")[2] == _ENTRIES[0]]
        folder = min(configurations, key=len, default="").removesuffix(_ENTRIES[0])
        with zipfile.ZipFile(copy, "w") as archive:
            for name in _ENTRIES:
                if folder + name in source.members:
                    archive.writestr(name, source.read(folder + name))
    return copy
