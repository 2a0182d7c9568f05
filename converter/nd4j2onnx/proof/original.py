"""The model as the user's own DL4J or ND4J runs it."""

from __future__ import annotations

import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from nd4j2onnx import progress
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, collected_warnings, located
from nd4j2onnx.options import FilePath, Options
from nd4j2onnx.proof import java
from nd4j2onnx.readers import dl4j
from nd4j2onnx.readers.detect import find_reader
from nd4j2onnx.readers.dl4j.arrays import is_array
from nd4j2onnx.readers.dl4j.files import WITHOUT_CLASSPATH, NetworkFiles
from nd4j2onnx.readers.dl4j.vectors import read_vector
from nd4j2onnx.readers.java_stream import is_stream
from nd4j2onnx.readers.source import Source, read_file


class Original:
    def __init__(self, source: FilePath, options: Options, classpath: FilePath, scratch: Path) -> None:
        if options.state or options.gradient_of or options.loss:
            raise ConversionError(
                "--classpath compares plain outputs", remedy="Leave out --state, --loss and gradients, or use --data."
            )
        if options.recipe:
            raise ConversionError(
                "--classpath runs the network alone, since a recipe's steps are your application's own code",
                remedy="Leave --recipe out, or give what your application returned as --data.",
            )
        with Source(source) as opened:
            if find_reader(opened)[0] == "TensorFlow":
                raise ConversionError(
                    "--classpath runs DL4J and SameDiff models, and this is a TensorFlow graph",
                    remedy="Record a run in TensorFlow, and give it as --data.",
                )
        self._source, self._classpath = source, str(classpath)
        self._job = java.Job(
            _model(source, options, scratch / "model"),
            [],
            params=_parameters(options.params, scratch / "params") if options.params else None,
            normalizer=_unpacked(options.normalizer, scratch / "normalizer") if options.normalizer else None,
        )
        if options.normalizer is False:
            self._job = replace(self._job, normalizer=False)
        self.release = ""

    def outputs(
        self, feeds: Iterator[java.Arrays], names: Sequence[str], remedy: str = ""
    ) -> tuple[java.Arrays, java.Arrays]:
        """The first of the feeds that the library accepts, and its outputs. `remedy` is for one that accepts none."""
        progress.report("running the original in Java")

        def attempt(some: Sequence[java.Arrays]) -> list[tuple[java.Arrays, java.Recording | ConversionError]]:
            jobs = [replace(self._job, runs=[feed], outputs=names) for feed in some]
            recordings = java.record_all(jobs, self._classpath, jvm_options=java.QUICK_START) if jobs else []
            return list(zip(some, recordings, strict=True))

        results = attempt([next(feeds)])
        if isinstance(first := results[0][1], java.RunError):
            results += attempt(list(feeds))
            first.remedy = remedy or first.remedy
        feed, recording = next((each for each in results if isinstance(each[1], java.Recording)), results[0])
        if isinstance(recording, ConversionError):
            recording.file = str(self._source)
            raise recording
        self.release = recording.release
        return dict(feed), dict(recording.runs[0].outputs)

    def layers(self, feed: java.Arrays) -> java.Arrays:
        """A run of its own: keeping every activation takes far more memory, and some networks fail at it."""
        progress.report("recording the layers in Java")
        job = replace(self._job, runs=[feed], outputs=[], activations=True)
        return dict(java.record(job, self._classpath, jvm_options=java.QUICK_START).runs[0].activations)


def _parameters(path: FilePath, copy: Path) -> Path | Array:
    """Not every release reads text and .npy files, so these go to Java as values."""
    with located(file=str(path)), collected_warnings():
        data = read_file(path)
        return _unpacked(path, copy) if is_array(data) else read_vector(data).array


def _model(path: FilePath, options: Options, copy: Path) -> Path:
    """The file as the library wrote it, which is the only form that it loads."""
    with located(file=str(path)), Source(path) as source:
        entries = NetworkFiles(source, options).ordinary_entries() if dl4j.recognises(source) else {}
        if not source.members:
            copy.write_bytes(source.data)
            return copy
        with zipfile.ZipFile(copy, "w") as archive:
            for name, member in entries.items():
                archive.writestr(name, source.read(member))
    return copy


def _unpacked(path: FilePath, copy: Path) -> Path:
    """A file that goes with the model, without its gzip or zip."""
    with located(file=str(path)):
        if is_stream(data := read_file(path)):
            raise ConversionError("--classpath cannot load a serialised normalizer", remedy=WITHOUT_CLASSPATH)
    copy.write_bytes(data)
    return copy
