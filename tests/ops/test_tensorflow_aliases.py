"""Every TensorFlow alias is held to values that TensorFlow computed. tools/tensorflow_recipes lists the calls."""

import numpy as np
import pytest

from nd4j2onnx import ConversionError
from nd4j2onnx.table.entry import TENSORFLOW_PREFIX
from nd4j2onnx.table.table import builtin_table
from tests.support import cases
from tests.support.traced import Traced, evaluate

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


@pytest.mark.parametrize(
    ("alias", "name"),
    [
        ("HardSigmoid", "hard_sigmoid"),
        ("HardTanh", "hardtanh"),
        ("LogSigmoid", "logsigmoid"),
        ("Mish", "mish"),
        ("RationalTanh", "rational_tanh"),
        ("Swish", "swish"),
    ],
)
def test_an_activation_that_tensorflow_lacks_gives_the_values_of_nd4j(alias, name):
    case = cases.load(f"samediff/{name}")
    (actual,) = evaluate(TENSORFLOW_PREFIX + alias, case.inputs()["x0"])
    case.assert_close(actual, case.expected()[name])


def test_the_other_names_that_tensorflow_lacks():
    x = np.arange(1.0, 9.0)
    assert evaluate("tf.Ones", x)[0].tolist() == [1] * 8
    assert evaluate("tf.RDiv", x, x * 3)[0].tolist() == [3] * 8
    assert evaluate("tf.CompareAndBitpack", x, np.array(4.75))[0].tolist() == [0b00001111]


@pytest.mark.parametrize("alias", ["Enter", "Exit", "LoopCond", "Merge", "NextIteration"])
def test_a_marker_of_control_flow_hands_on_its_input(alias):
    x = np.arange(3.0)
    assert evaluate(TENSORFLOW_PREFIX + alias, x)[0].tolist() == x.tolist()


def test_truncation_to_a_narrower_float_is_refused():
    x = np.ones(2, np.float32)
    assert evaluate("tf.Cast", x, DstT="float16")[0].dtype == np.float16
    with pytest.raises(ConversionError, match="cannot truncate"):
        evaluate("tf.Cast", x, DstT="float16", Truncate=True)


def test_least_squares_by_decomposition_is_refused():
    with pytest.raises(ConversionError, match="fast=False"):
        evaluate("tf.MatrixSolveLs", np.eye(2), np.eye(2), np.array(0.0), fast=False)


@pytest.mark.parametrize("version", ["", "V2", "V3"])
def test_a_tensor_array_does_not_grow_by_default(version):
    def write_past_the_end(g, x):
        handle, flow = g.call(f"tf.TensorArray{version}", 1, dtype="float64")
        return g.call(f"tf.TensorArrayWrite{version}", handle, 1, x, flow)

    with pytest.raises(ConversionError, match="outside the list"):
        Traced(write_past_the_end, {"x": np.ones(2)})


def test_an_unknown_shape_ensures_nothing():
    assert evaluate("tf.EnsureShape", np.arange(3.0), shape=None)[0].tolist() == [0, 1, 2]
