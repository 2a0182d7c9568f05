"""Builds small ONNX graphs, and compares what they compute before and after the optimiser."""

from collections import Counter

import numpy as np
import onnx
import onnxruntime

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.export import export
from nd4j2onnx.emit.ir import BASE_OPSET, OnnxValue, Program
from nd4j2onnx.passes.optimise import optimise
from nd4j2onnx.target.files import load_target

NCHW, NHWC = (0, 3, 1, 2), (0, 2, 3, 1)
SIZES = {"N": 2, "H": 5, "W": 6, "T": 3}


class Sketch(Builder):
    def __init__(self, seed=0):
        super().__init__(BASE_OPSET)
        self.random = np.random.default_rng(seed)

    def input(self, *shape, dtype="float32"):
        self.block.inputs.append(OnnxValue(dtype, shape))
        return self.block.inputs[-1]

    def weight(self, *shape, name="", dtype="float32"):
        return self.constant(self.random.uniform(-1, 1, shape).astype(dtype), name)

    def conv_last(self, x, channels, kernel=1, **attributes):
        """A convolution with channels last."""
        weights = self.weight(channels, x.shape[3], kernel, kernel)
        return self.Transpose(self.Conv(self.Transpose(x, perm=NCHW), weights, **attributes), perm=NHWC)

    def loop(self, start, step):
        """Three rounds of `step`."""
        state = [OnnxValue("int64", ()), OnnxValue("bool", ()), start.like()]
        with self.nested(state) as body:
            body.outputs = [state[1], step(state[2])]
        return self.add("Loop", [self.value(3), None, start], {"body": body}, [start.like()])[0]

    def optimised(self, *outputs, feed=None, sizes=SIZES, tolerance=2e-5):
        """The optimised program, which is shown to compute what this one does."""
        self.block.outputs = list(outputs)
        names = [f"x{at}" for at in range(len(self.block.inputs))]
        before = Program(self.block, self.opset, names, [f"y{at}" for at in range(len(outputs))])
        feed = feed or [
            (3 * self.random.uniform(-1, 1, [sizes.get(size, size) for size in x.shape])).astype(x.dtype)
            for x in self.block.inputs
        ]
        expected = run(before, feed)
        after = optimised(before)
        for result, wanted in zip(run(after, feed), expected, strict=True):
            scale = np.abs(wanted[np.isfinite(wanted)].astype(float)).max(initial=0)
            np.testing.assert_allclose(result, wanted, rtol=tolerance, atol=tolerance * scale, strict=True)
        return after

    def ops(self, *outputs, **settings):
        return [node.op for node in self.optimised(*outputs, **settings).block.all_nodes()]

    def counts(self, *outputs, **settings):
        return Counter(self.ops(*outputs, **settings))


def run(program, feed):
    model = export(program, {}).whole()
    onnx.checker.check_model(model, full_check=True)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return session.run(None, dict(zip(program.input_names, feed, strict=True)))


def optimised(program):
    return optimise(program, load_target(None, program.opset))
