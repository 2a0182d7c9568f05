"""The dtypes that ONNX allows an op but onnxruntime's CPU provider has no kernel for.

The list is checked in, so that a model converts to the same bytes whichever onnxruntime is installed.
A test compares it with onnxruntime's registry.
"""

from __future__ import annotations

from nd4j2onnx.emit.signatures import Parameter

_RARE = "Col2Im EyeLike GridSample OneHot"
_MISSING_BY_DTYPE = {
    "float64": """Acos Acosh Asin Asinh Atan Atanh Attention AveragePool Col2Im Conv ConvTranspose Cosh Det Elu Erf Gelu
        GlobalAveragePool GlobalLpPool GlobalMaxPool GridSample HardSigmoid Hardmax InstanceNormalization LRN LeakyRelu
        LpPool MaxRoiPool MaxUnpool Mean MeanVarianceNormalization Multinomial NonZero OneHot PRelu RNN Resize Selu Sinh
        Softplus Softsign Tan ThresholdedRelu""",
    "bool": f"{_RARE} BitCast DepthToSpace Resize SpaceToDepth Unique Where",
    "int8": f"{_RARE} Einsum NonZero Pow SplitToSequence Trilu",
    "uint8": f"{_RARE} Einsum Pow SplitToSequence Trilu Unique",
    "int16": f"""{_RARE} ArgMax ArgMin Clip DepthToSpace Einsum Max Min NonZero Pad Pow Relu Resize SpaceToDepth
        SplitToSequence Trilu Unique Where""",
    "uint16": f"""{_RARE} ArgMax ArgMin Clip DepthToSpace Einsum Max Min NonZero Pad Pow Resize SpaceToDepth
        SplitToSequence TopK Trilu Unique Where""",
    "int32": "Col2Im DepthToSpace Gemm GridSample PRelu SpaceToDepth Unique",
    "int64": "Col2Im DepthToSpace Gemm GridSample PRelu Relu Resize SpaceToDepth",
    "uint32": f"""{_RARE} ArgMax ArgMin CumSum DepthToSpace Einsum Gemm NonZero PRelu Pow ReduceL1 ReduceL2 ReduceLogSum
        ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Resize SpaceToDepth
        SplitToSequence TopK Trilu Unique""",
    "uint64": f"""{_RARE} ArgMax ArgMin CumSum DepthToSpace Einsum Gemm NonZero PRelu Pow ReduceL1 ReduceL2 ReduceLogSum
        ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum ReduceSumSquare Resize SpaceToDepth
        SplitToSequence TopK Trilu Unique Where""",
}
MISSING = {(op, dtype) for dtype, ops in _MISSING_BY_DTYPE.items() for op in ops.split()}
# Kernels that are registered but fail when they run, and ONNX functions whose expansions lack a kernel or hold floats.
_FAILING = {(op, "float64") for op in ("GRU", "HardSwish", "LSTM", "Mish", "Swish")}
# onnxruntime casts float16 for itself, but in these it fails with a reduction, or crashes on an absent input.
_FAILING |= {(op, "float16") for op in ("GRU", "LSTM", "RNN", "ScatterElements", "ScatterND")}
# The only ops that get bfloat16.
_BFLOAT16 = frozenset(
    """Cast Concat ConcatFromSequence Flatten Gather Identity If Loop Reshape Scan SequenceAt SequenceConstruct
    SequenceInsert Shape Slice Split Squeeze Transpose Unsqueeze""".split()
)
# Ops that have no kernel at all from some opset on.
LAST_OPSET = {
    **dict.fromkeys(("Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"), 21),
    **dict.fromkeys(("Bernoulli", "GlobalLpPool", "MaxRoiPool", "RoiAlign"), 21),
    **dict.fromkeys(("ReduceLogSum", "ReduceLogSumExp"), 27),
}


def runs(op: str, parameter: Parameter, dtype: str) -> bool:
    if dtype not in parameter.dtypes:
        return False
    # An index or a condition has one or two dtypes, all of which have kernels.
    if parameter.dtypes <= {"int32", "int64"} or len(parameter.dtypes) == 1:
        return True
    if dtype == "bfloat16":
        return op in _BFLOAT16
    return (op, dtype) not in MISSING and (op, dtype) not in _FAILING
