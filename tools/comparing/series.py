"""The kinds of random model, and how a framework is made to record a batch of them."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
import zlib
from dataclasses import dataclass
from pathlib import Path

import jars
import record

from nd4j2onnx.proof import java

GENERATORS = record.TOOLS / "generators"
# The models are tiny: threads only wait for each other, and ND4J's calls for a full collection cost more than its ops.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
JVM_OPTIONS = (*record.QUICK_START, "-Xmn256m", "-XX:+DisableExplicitGC", "-Dorg.bytedeco.javacpp.maxphysicalbytes=0")


@dataclass(frozen=True)
class JavaSeries:
    share: int
    generator: str
    release: str = jars.LATEST
    # Further classes, which the generator loads by name because only some releases can compile them.
    families: tuple[str, ...] = ()

    def generate(self, seeds: range, into: Path, python: str) -> None:
        """Write a case for each seed, or a failure.txt where the library gave no values."""
        os.environ.update(ONE_THREAD)
        library = jars.fetch(self.release)
        classpath = f"{self._compiled(library, into)}{os.pathsep}{library}"
        settings = [f"-Dfirst={seeds.start}", f"-Dcount={len(seeds)}", f"-Dfamilies={','.join(self.families)}"]
        with tempfile.TemporaryDirectory(dir=into) as scratch:
            command = [*java.java_command(classpath, Path(scratch)), *JVM_OPTIONS, *settings]
            results = Path(scratch, "results")
            java.run_past_crashes([*command, "Recipe", self.generator, str(results), "*"], results)
            for source in results.iterdir():
                folder = into / source.name.rpartition("_")[2]
                shutil.rmtree(folder, ignore_errors=True)
                if (source / "result.json").exists():
                    record.write_case(source, self.release, Path(scratch)).rename(folder)
                else:
                    folder.mkdir()
                    (folder / "failure.txt").write_text(record.failures(source)[0].strip())

    def _compiled(self, library: Path, into: Path) -> Path:
        sources = sorted([*GENERATORS.glob("*.java"), *record.TOOLS.glob("recording/*.java"), java.RECORDER])
        classes = into / f"classes-{zlib.crc32(b''.join(map(Path.read_bytes, sources))):08x}"
        if not (classes / f"{self.generator}.class").exists():
            others = [GENERATORS / f"{family}.java" for family in self.families]
            record.compile_recipe(GENERATORS / f"{self.generator}.java", library, classes, *others)
        return classes


@dataclass(frozen=True)
class TensorFlowSeries:
    share: int

    def generate(self, seeds: range, into: Path, python: str) -> None:
        # oneDNN's kernels are used on some processors only, and give an empty convolution the shape of its input.
        os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
        command = [python, "-m", "tensorflow_generators", str(into), str(seeds.start), str(seeds.stop)]
        started = 0
        # The generator skips the seeds that it has begun, so a crash costs only one case.
        while (done := subprocess.run(command, cwd=record.TOOLS, capture_output=True, check=False)).returncode:
            before, started = started, sum((into / str(seed)).exists() for seed in seeds)
            if started == before:
                sys.exit(done.stderr.decode(errors="replace")[-2000:])


_PARTS = ("RowParts", "SequenceParts", "WindowParts", "VertexParts")
SERIES: dict[str, JavaSeries | TensorFlowSeries] = {
    "graph": JavaSeries(8, "GraphGenerator"),
    "gradient": JavaSeries(5, "GradientGenerator"),
    "network-M2.1": JavaSeries(4, "NetworkGenerator", jars.LATEST, _PARTS),
    "network-M1.1": JavaSeries(2, "NetworkGenerator", "1.0.0-M1.1", _PARTS),
    "network-beta7": JavaSeries(2, "NetworkGenerator", "1.0.0-beta7", _PARTS),
    "network-beta3": JavaSeries(2, "NetworkGenerator", "1.0.0-beta3", ("EarlyParts", "BetaParts")),
    "network-0.9.1": JavaSeries(2, "NetworkGenerator", "0.9.1", ("EarlyParts",)),
    "tensorflow": TensorFlowSeries(15),
}
