"""Every TensorFlow alias is held to values that TensorFlow computed. tools/tensorflow_recipes lists the calls."""

import pytest

from nd4j2onnx.table.entry import TENSORFLOW_PREFIX
from nd4j2onnx.table.table import builtin_table
from tests.support import cases

TABLE = builtin_table()
CALLS = cases.every("tensorflow/*")
RANDOM = set(
    """Multinomial RandomGamma RandomPoisson RandomPoissonV2 RandomShuffle RandomStandardNormal RandomUniform
    RandomUniformInt TruncatedNormal""".split()
)
# ND4J declares these names, but TensorFlow has no such op to record.
NOT_IN_TENSORFLOW = set("CompareAndBitpack HardSigmoid HardTanh LogSigmoid Mish Ones RDiv RationalTanh Swish".split())


def test_every_alias_runs_in_a_recorded_case():
    aliases = [name for name in TABLE.owners if name.startswith(TENSORFLOW_PREFIX) and not TABLE[name].unsupported]
    names = {name.removeprefix(TENSORFLOW_PREFIX) for name in aliases}
    recorded = {op for case in CALLS + cases.every("graphdef/*") for op in case.facts["uses"]}
    assert names - recorded == RANDOM | NOT_IN_TENSORFLOW, "add a call to a recipe: see docs/recording.md"


@pytest.mark.filterwarnings("ignore::nd4j2onnx.errors.ConversionWarning")
@pytest.mark.parametrize("case", CALLS, ids=lambda case: case.name)
def test_fixed_shapes_give_the_recorded_values(case):
    case.check(case.convert(input_shapes=case.input_shapes()))
