"""Every step of datavec-api is in the op table, as converted or as refused with a reason."""

import gzip
import re
import shutil
import subprocess
import zipfile

import pytest

from nd4j2onnx import ops
from nd4j2onnx.table.table import builtin_table
from tests.support.tables import RECORDED
from tools import datavec_classes, jars

ENTRIES = {entry.datavec.name: entry for entry in builtin_table() if entry.datavec}
REGISTRY = datavec_classes.REGISTRY
# What a DataAction can hold, and joins.
STEPS = {"Transform", "Condition", "Filter", "SequenceSplit", "IAssociativeReducer", "IStringReducer"}
STEPS |= {"ConvertToSequence", "ConvertFromSequence", "CalculateSortedRank", "Join"}


def steps_in_jar(jar):
    with zipfile.ZipFile(jar) as archive:
        names = [
            name[:-6] for name in archive.namelist() if re.fullmatch(r"org/datavec/api/transform/[^$]*\.class", name)
        ]
    listing = subprocess.run(["javap", "-cp", jar, *names], capture_output=True, text=True, check=True).stdout
    listing = re.sub(r"<.*>", "", listing)
    heads = re.findall(
        r"^(?:public )?(?:final )?(abstract class|class|interface) ([\w.]+)(.*)\{$", listing, re.MULTILINE
    )
    parents = {name.rpartition(".")[2]: re.findall(r"datavec\.[\w.]*\.(\w+)", rest) for _, name, rest in heads}

    def is_step(name):
        return name in STEPS or any(map(is_step, parents.get(name, ())))

    return set(filter(is_step, (name.rpartition(".")[2] for kind, name, _ in heads if kind == "class")))


@pytest.mark.parametrize("release", ["0.9.1", "1.0.0-beta7", jars.LATEST])
def test_the_registry_has_the_steps_of_the_real_jar(release):
    jar = jars.datavec_folder_of(release) / f"datavec-api-{release}.jar"
    if not (jar.exists() and shutil.which("javap")):
        pytest.skip(f"needs Java and DataVec {release}")
    found = steps_in_jar(jar)
    assert found == REGISTRY if release == jars.LATEST else found <= REGISTRY


def test_the_table_has_each_step():
    assert set(ENTRIES) >= REGISTRY


def test_each_step_that_converts_is_in_a_recorded_chain():
    recorded = "".join(gzip.decompress(file.read_bytes()).decode() for file in RECORDED.iterdir())
    words = set(re.findall(r'"(\w+\.[\w.$]+)\\"', recorded))
    named = words | {word.rpartition(".")[2] for word in words}
    assert [name for name, entry in ENTRIES.items() if not entry.unsupported and name not in named] == []


def test_the_manual_lists_them():
    assert datavec_classes.PAGE.read_text(encoding="utf-8") == datavec_classes.page(), "run tools/datavec_classes.py"


def test_queries_answer_for_a_class():
    assert ops.show("MinMaxNormalizer")["datavec"] == "MinMaxNormalizer"
    assert "other rows" in ops.show("reducer")["reason"]
    assert [op["datavec"] for op in ops.find("datavec FirstDigit")] == ["FirstDigitTransform"]
