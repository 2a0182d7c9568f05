"""Every op that tf2onnx has a handler for converts, or is refused with a reason."""

import pytest

from nd4j2onnx.table.entry import TENSORFLOW_PREFIX
from nd4j2onnx.table.table import builtin_table
from tests.support import cases
from tests.support.command import REPOSITORY

TABLE = builtin_table()
# The names that its `tf_op` decorators register.
LISTED = set((REPOSITORY / "tests" / "registry" / "tf2onnx-1.17.0.txt").read_text(encoding="utf-8").split())
# TensorFlow 2.22 has no op of these names, so no graph of its holds one.
NOT_IN_TENSORFLOW = set(
    """ConstV2 Conv1D DepthwiseConv2d Dropout Flatten HardSwish L2Normalization Loop Prelu RandomNormal
    RandomNormalLike RandomUniformLike Scan SquaredDistance""".split()
)
# The reader deals with these itself.
READ = set("Const HashTableV2 LookupTableFindV2 LookupTableSizeV2 Placeholder PlaceholderV2".split())
REFUSED = set(
    """FIFOQueueV2 IteratorGetNext IteratorV2 NoOp QueueDequeueManyV2 QueueDequeueUpToV2
    QueueDequeueV2 RaggedTensorFromVariant RaggedTensorToVariant RegexSplitWithOffsets SentencepieceOp
    SentencepieceTokenizeOp WordpieceTokenizeWithOffsets""".split()
)
ALIASES = {name: alias for name in LISTED if (alias := TABLE.get(TENSORFLOW_PREFIX + name))}


def test_every_op_is_accounted_for():
    assert len(LISTED) == 282
    assert LISTED - set(ALIASES) == NOT_IN_TENSORFLOW | READ


def test_only_these_are_refused():
    assert {name for name, alias in ALIASES.items() if alias.unsupported} == REFUSED


@pytest.mark.parametrize("name", sorted(READ - {"PlaceholderV2"}))
def test_an_op_that_the_reader_deals_with_is_in_a_recorded_case(name):
    assert any(name.encode() in path.read_bytes() for path in (cases.ROOT / "saved").rglob("*.pb"))
