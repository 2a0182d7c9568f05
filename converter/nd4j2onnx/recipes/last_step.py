"""The step `last_step`: a sequence's result is that of its last word."""

from __future__ import annotations

from nd4j2onnx.graph import call, schedule
from nd4j2onnx.recipes.steps import After, Result, System


class LastStep(After):
    keys = ()

    def finish(self, system: System, result: Result) -> Result:
        if result.shape is not None and len(result.shape) != 3:
            cause = f"the output {result.name!r} has rank {len(result.shape)}, so it is not a sequence"
            raise self.field.refusal(cause, "Leave last_step out.")
        axis = _time_axis(result)
        upstream = {value for node in schedule([result.value]) for value in node.operands()}
        paddings = [each for name, each in system.paddings.items() if system.feeds[name].value in upstream]
        masks = [each for each in system.graph.kept_inputs if each in upstream] or system.graph.kept_inputs
        if len(paddings or masks) > 1:
            cause = f"the output {result.name!r} follows from several sequences, which may end at different steps"
            raise self.field.refusal(cause, "Leave last_step out, and take the step in your application.")
        if paddings:
            value = call("dl4j_last_word", result.value, paddings[0].counts, axis=axis, node="last_step")
        else:
            value = call("dl4j_last_step", result.value, *masks, axis=axis, node="last_step")
        system.replace_output(result, {result.name: value})
        system.graph.layouts[result.name] = "NC"
        return Result(result.name, value, result.shape and (result.shape[0], result.shape[3 - axis]), "NC")


def _time_axis(result: Result) -> int:
    """DL4J's sequences end with it, unless a layer says otherwise or only the other axis is open."""
    if result.layout in ("NCW", "NWC"):
        return result.layout.index("W")
    is_open = [not isinstance(size, int) for size in result.shape or ()]
    return 1 if is_open[1:] == [True, False] else 2
