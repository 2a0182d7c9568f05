"""The step `image`: what DataVec's NativeImageLoader does to decoded pixels."""

from __future__ import annotations

from nd4j2onnx.graph import Graph, Shape, call
from nd4j2onnx.limits import MAX_IMAGE_SIDE
from nd4j2onnx.readers.dl4j.network import NetworkGraph
from nd4j2onnx.recipes.fields import StepSettings
from nd4j2onnx.recipes.steps import Before, Feed, Port, System, shown

# What the loader makes of a colour image, by the channels that it is asked for.
_COLORS = {"1": "gray", "3": "bgr", "4": "rgba"}
_REMEDY = "Give the height, width and channels that your Java code gave to NativeImageLoader or ImageRecordReader."


class Image(Before):
    keys = ("height", "width", "channels", "center_crop", "rgb")

    def __init__(self, settings: StepSettings) -> None:
        super().__init__(settings)
        self.height, self.width = (settings[key].integer(1, MAX_IMAGE_SIDE) for key in ("height", "width"))
        channels = settings["channels"].choice(_COLORS)
        self.channels, self.colors = int(channels), _COLORS[channels]
        self.center_crop = settings["center_crop"].flag() if settings.get("center_crop") else False
        if (rgb := settings.get("rgb")) and rgb.flag():
            if self.channels != 3:
                raise rgb.refusal("rgb is for images of 3 channels", "Leave it out.")
            self.colors = "rgb"

    def feed(self, system: System, port: Port, earlier: Feed | None) -> Feed:
        name = system.free_name("image", port.name)
        image = system.add_input(name, "uint8", ("batch", f"{name}_height", f"{name}_width", 3))
        system.graph.layouts[name] = "NHWC"
        height, width, channels = self.height, self.width, self.channels
        loading = {"height": height, "width": width, "colors": self.colors, "center_crop": self.center_crop}
        levels = call("datavec_load_image", image, node="image", **loading)
        pixels = call("as_type", levels, to=port.dtype, node="image")
        if len(port.shape or ()) == 2:
            stated, given = unflattened(system.graph, port.name), ("batch", channels, height, width)
            if stated not in (None, given):
                cause = f"image gives {shown(given)}, but the network makes {shown(stated or ())} of its rows"
                raise self.field.refusal(cause, _REMEDY)
            return Feed(call("dl4j_flatten", pixels, node="image"), ("batch", channels * height * width), _REMEDY)
        if port.has_channels_last(channels):
            turned = call("reorder", pixels, perm=[0, 2, 3, 1], node="image")
            return Feed(turned, ("batch", height, width, channels), _REMEDY)
        return Feed(pixels, ("batch", channels, height, width), _REMEDY)


def unflattened(graph: Graph, name: str) -> Shape | None:
    """The images that a network built on InputType.convolutionalFlat makes of an input's rows."""
    if not isinstance(graph, NetworkGraph) or graph.layouts.get(name) != "NC":
        return None
    for vertex in graph.network.vertices:
        step = vertex.preprocessor
        if vertex.sources == [name] and step and step.kind == "FeedForwardToCnnPreProcessor":
            return ("batch", *(step.integer(key, least=0) for key in ("numChannels", "inputHeight", "inputWidth")))
    return None
