"""What a newcomer sees first: --help, and progress during long work."""

import contextvars
import re

import nd4j2onnx
from nd4j2onnx import progress
from tests.support.command import EXAMPLE, invoke


def test_each_option_about_the_model_stands_under_a_heading():
    parts = re.split(r"^(\w.*):$", invoke("convert", "--help").stdout, flags=re.MULTILINE)
    sections = {
        heading: re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.MULTILINE)
        for heading, text in zip(parts[1::2], parts[2::2], strict=True)
    }
    assert sections["Options"] == ["--output", "--check", "--jobs", "--help"]
    assert "--wrt" in sections["Gradients"]


def test_a_conversion_counts_its_ops():
    stages, context = [], contextvars.copy_context()
    context.run(progress.listener.set, stages.append)
    context.run(nd4j2onnx.convert, EXAMPLE)
    counts = [stage for stage in stages if stage.startswith("converting op")]
    assert len(counts) > 1
    assert counts == [f"converting op {number} of {len(counts)}" for number in range(1, len(counts) + 1)]
