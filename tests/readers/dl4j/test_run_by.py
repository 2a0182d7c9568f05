"""An old file in a later DL4J. A case's latest.npz holds what 1.0.0-M2.1 gave for the inputs of its first run."""

import numpy as np
import pytest

import nd4j2onnx
from nd4j2onnx import ConversionError
from tests.support import cases
from tests.support.command import invoke
from tests.support.java import library

RUN_AGAIN = [case for case in cases.every("dl4j/*") if (case.folder / "latest.npz").exists()]


@pytest.mark.parametrize("case", RUN_AGAIN, ids=lambda case: case.name)
def test_the_model_gives_the_values_of_the_later_release(case):
    expected = case.expected("latest")["output"]
    assert not np.allclose(expected, case.expected()["output"], atol=1e-4)
    case.assert_close(cases.run(case.convert(saved_by=None, run_by="1.0.0-M2.1"), case.inputs())["output"], expected)


def test_the_release_that_saved_a_file_can_run_it():
    case = cases.load("dl4j/b7_conv1d_padded")
    case.check(case.convert(saved_by=None, run_by="beta7"))


def test_a_later_release_as_saved_by_points_to_run_by(tmp_path):
    model = cases.load("dl4j/v091_padded_max_pool").model
    with pytest.raises(ConversionError, match=r"give --run-by 1\.0\.0-M2\.1"):
        nd4j2onnx.convert(model, saved_by="M2.1")
    result = invoke("convert", model, "-o", tmp_path / "model.onnx", "--run-by", "1.0.0-M2.1", "--no-check")
    assert "follows DL4J 1.0.0-M2.1" in result.output


@pytest.mark.parametrize(
    ("release", "cause"), [("beta7", "older than the release that saved"), ("2.0", "not a release")]
)
def test_a_release_that_cannot_run_the_file_is_refused(release, cause):
    with pytest.raises(ConversionError, match=cause):
        cases.load("dl4j/sample_dense").convert(run_by=release)


def test_only_a_network_takes_it():
    with pytest.raises(ConversionError, match="only a DL4J network takes --run-by"):
        cases.every("samediff/*")[0].convert(run_by="1.0.0-M2.1")


def test_verify_against_a_later_release_advises_it():
    case, classpath = cases.load("dl4j/v091_conv1d_padded"), library("1.0.0-M2.1") / "*"
    with pytest.warns(nd4j2onnx.ConversionWarning, match=r"give --run-by 1\.0\.0-M2\.1"):
        assert not nd4j2onnx.verify(case.model, classpath=classpath)
    assert nd4j2onnx.verify(case.model, classpath=classpath, run_by="1.0.0-M2.1")
