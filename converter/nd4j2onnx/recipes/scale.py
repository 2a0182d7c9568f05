"""The step `scale`: a normalizer that was built in code, or whose statistics lie in files of their own."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from nd4j2onnx.errors import warn
from nd4j2onnx.graph import Array, Graph, Shape, Value, call
from nd4j2onnx.readers.dl4j.arrays import is_array, read_array
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.readers.dl4j.normalizers import Range, Scaling, fitted_scaling, vgg16_means
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.npy import is_npy, read_npy
from nd4j2onnx.recipes.fields import Field, StepSettings
from nd4j2onnx.recipes.steps import Before, Feed, Port, Result, System

_KINDS = ("range", "means", "standardize", "minmax")
_OTHER_STATISTICS = "Give the statistics that this network was trained with."


class Scale(Before):
    keys = (*_KINDS, "bits", "to")
    is_first = False

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self.kind = settings.only_one(_KINDS)
        for key, kind in (("bits", "range"), ("to", "minmax")):
            if (given := settings.get(key)) and self.kind.key != kind:
                raise given.refusal(f"{key} goes with {kind} only", "Leave it out.")
        self.statistics = _statistics(self.kind) if self.kind.key in ("standardize", "minmax") else []

    def feed(self, system: System, port: Port, earlier: Feed | None) -> Feed:
        assert earlier is not None
        if not port.dtype.startswith(("float", "bfloat")):
            raise self.field.refusal(f"the input {port.name!r} takes {port.dtype}", "Leave the step out.")
        scaling = self._scaling(system.graph)
        if scaling.offset is not None:
            scaling = replace(scaling, channels_last=port.has_channels_last(scaling.offset.size))
            self._check_width(scaling, earlier.shape, f"the input {port.name!r}")
        if system.graph.normalizer:
            warn(
                f"{self.field.place}: the model's own {system.graph.normalizer} applies after this step. If your "
                "application scaled only once, leave the step out or give --no-normalizer"
            )
        if len(self.statistics) == 4:
            self._revert_labels(system, port.dtype)
        self._applied = scaling, port
        value = scaling.apply(call("as_type", earlier.value, to=port.dtype), "scale", port.dtype)
        mask = system.network_inputs.get(f"{port.name}_mask")
        # DL4J's fitted normalizers leave the padding of a sequence at 0.
        if self.statistics and mask in system.graph.kept_inputs and not scaling.channels_last:
            value = call("dl4j_masked_sequence", value, mask)
        return replace(earlier, value=value)

    def revert(self, value: Value) -> Value:
        scaling, port = self._applied
        return scaling.revert(value, "scale", port.dtype)

    def _scaling(self, graph: Graph) -> Scaling:
        if self.kind.key == "range":
            bits = self.settings["bits"].integer(1, 32) if self.settings.get("bits") else 8
            return Scaling(None, np.array(2.0**bits - 1), _range(self.kind))
        if self.kind.key == "means":
            return Scaling(self._means(graph), None)
        return self._fitted(graph, *self.statistics[:2])

    def _fitted(self, graph: Graph, first: Array, second: Array) -> Scaling:
        to = self.settings.get("to")
        target = None if self.kind.key == "standardize" else _range(to) if to else (0.0, 1.0)
        return fitted_scaling(first, second, target, lambda: _runs_with(graph, Change.UNIT_DEVIATION))

    def _means(self, graph: Graph) -> Array:
        if self.kind.is_list:
            return np.array([each.number() for each in self.kind.items()])
        self.kind.choice(["vgg16"])
        if _runs_with(graph, Change.VGG16_BLUE_FIRST):
            return vgg16_means(blue_first=True)
        warn(
            f"{self.kind.place}: VGG16's means are taken in the order of the releases before 1.0.0-beta3, "
            f"{vgg16_means(blue_first=False).tolist()}. If your application runs a later one, name it with --run-by"
        )
        return vgg16_means(blue_first=False)

    def _check_width(self, scaling: Scaling, shape: Shape | None, what: str) -> None:
        assert scaling.offset is not None
        width = shape[-1 if scaling.channels_last else 1] if shape and len(shape) > 1 else None
        if isinstance(width, int) and width != scaling.offset.size:
            cause = f"{self.kind.key} is for {scaling.offset.size} features or channels, but {what} has {width}"
            raise self.kind.refusal(cause, _OTHER_STATISTICS)

    def _revert_labels(self, system: System, dtype: str) -> None:
        graph = system.graph
        if len(graph.outputs) != 1:
            cause = f"the labels' statistics are for one output, but the model has {len(graph.outputs)}"
            raise self.kind.refusal(cause, "Name only the first two files.")
        name, scaling = graph.outputs[0].name, self._fitted(graph, *self.statistics[2:])
        result = Result(name, graph.named[name], system.shape_of(graph.named[name]), graph.layouts.get(name))
        scaling = replace(scaling, channels_last=result.layout in ("NWC", "NHWC", "NDHWC"))
        self._check_width(scaling, result.shape, f"the output {name!r}")
        system.replace_output(result, {name: scaling.revert(result.value, "scale_labels", dtype)})


def _runs_with(graph: Graph, change: Change) -> bool:
    """Around a graph that is no DL4J network, the last release is assumed."""
    if not isinstance(graph, NetworkGraph):
        return True
    if (answer := graph.build.releases.have(change)) is None:
        raise graph.build.releases.undecided(change)
    return answer


def _range(field: Field) -> Range:
    low, high = (each.number() for each in field.items(2))
    if low == high:
        raise field.refusal(f"the range from {low:g} to {high:g} is empty", "Give two numbers, such as [0, 1].")
    return low, high


def _statistics(field: Field) -> list[Array]:
    """The two arrays of the features, and perhaps those of the labels, in the order of the normalizer's save()."""
    items = field.items()
    if len(items) not in (2, 4):
        remedy = "Name the files that the normalizer's save() wrote: two for the features, then any for the labels."
        raise field.refusal(f"{field.key} takes 2 or 4 files, but has {len(items)}", remedy)
    arrays = [_vector(each) for each in items]
    for first, second in zip(arrays[::2], arrays[1::2], strict=True):
        if first.size != second.size:
            raise field.refusal(f"the arrays have {first.size} and {second.size} numbers", _OTHER_STATISTICS)
        if (second < (first if field.key == "minmax" else 0)).any():
            fault = "a maximum is below its minimum" if field.key == "minmax" else "a deviation is negative"
            raise field.refusal(fault, "Check the order of the files.")
    return arrays


def _vector(field: Field) -> Array:
    content = field.content()
    with field.blamed(field.text()):
        array = read_array(content) if is_array(content) else read_npy(bytes(content)) if is_npy(content) else None
    if array is None or not array.size or array.size not in (1, *array.shape) or array.dtype.kind not in "fiuV":
        remedy = "Name a file that the normalizer's save() or Nd4j.saveBinary wrote, or a .npy file."
        raise field.refusal(f"{field.text()} is not a vector of numbers", remedy)
    return array.ravel()
