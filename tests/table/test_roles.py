"""A key, and never a file's name, says that an op is a loss or only carries values."""

import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.table.table import builtin_table, load_table
from tests.support.schemas import ENTRY


def table_with(folder, entry, file="mine.yaml"):
    (folder / file).write_text(entry + "    lower: x\n", encoding="utf-8")
    return load_table(folder)


@pytest.mark.parametrize(("topic", "role"), [("losses", "loss"), ("lists", "carrier"), ("control_flow", "carrier")])
def test_no_built_in_op_lacks_the_role_of_its_neighbours(topic, role):
    assert {entry.role for entry in builtin_table() if entry.topic == topic and not entry.internal} == {role}


def test_a_file_s_name_gives_no_role(tmp_path):
    assert table_with(tmp_path, ENTRY, "losses.yaml")["mine"].role is None


def test_a_replaced_op_keeps_its_role(tmp_path):
    assert table_with(tmp_path, ENTRY.replace("mine", "l2_loss"))["l2_loss"].role == "loss"


def test_an_unknown_role_is_refused(tmp_path):
    with pytest.raises(ConversionError, match="role is loss or carrier or primitive"):
        table_with(tmp_path, ENTRY + "    role: cost\n")
