"""The step `boxes`: the objects that YoloUtils.getPredictedObjects finds."""

from __future__ import annotations

from nd4j2onnx.graph import Graph, call, call_many
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.recipes.fields import StepSettings
from nd4j2onnx.recipes.steps import After, Result, System

_OUTPUTS = ("boxes", "scores", "classes", "examples")
# A box's centre, size and confidence come before its classes.
_OWN_CHANNELS = 5


class Boxes(After):
    keys = ("threshold", "overlap")

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self.threshold = settings["threshold"].number(0, 1)
        self.overlap = settings["overlap"].number(0, 1) if settings.get("overlap") else 0.0

    def finish(self, system: System, result: Result) -> Result:
        priors = count_priors(system.graph, result.name)
        if priors is None:
            cause = f"{result.name!r} is not the output of a Yolo2OutputLayer"
            raise self.field.refusal(cause, "Leave the step out, or name that layer with `output:`.")
        channels = result.shape[(result.layout or "NCHW").index("C")] if result.shape else None
        classes = count_classes(channels, priors)
        if classes == 0:
            raise self.field.refusal(f"{result.name!r} has no channels for classes", "Leave the step out.")
        cells = call("reorder", result.value, perm=[0, 3, 1, 2]) if result.layout == "NHWC" else result.value
        limits = {"threshold": self.threshold, "overlap": self.overlap}
        *found, chances = call_many("yolo_boxes", len(_OUTPUTS) + 1, cells, node="boxes", priors=priors, **limits)
        # Each detector of a network with several keeps its own outputs.
        prefix = f"{result.name}_" if "boxes" in {each.name for each in system.graph.outputs} else ""
        system.replace_output(result, {prefix + name: value for name, value in zip(_OUTPUTS, found, strict=True)})
        return Result(f"{prefix}classes", chances, (None, classes), "NC", names_every_class=True)


def count_classes(channels: int | str | None, priors: int) -> int | None:
    return channels // priors - _OWN_CHANNELS if isinstance(channels, int) else None


def count_priors(graph: Graph, name: str) -> int | None:
    """None unless the output is that of a Yolo2OutputLayer."""
    if not isinstance(graph, NetworkGraph):
        return None
    key = graph.network.outputs.get(name, name)
    layers = [each.settings.unwrapped()[-1] for each in graph.network.vertices if key in (each.key, each.name)]
    return len(layers[0].array("boundingBoxes")) if layers and layers[0].kind == "Yolo2OutputLayer" else None
