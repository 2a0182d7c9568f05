"""Activations: objects from 0.7.2 on, and before that the names of ND4J's transforms."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value
from nd4j2onnx.readers.dl4j.eras import LIST_FORMAT
from nd4j2onnx.readers.dl4j.faults import Fault
from nd4j2onnx.readers.dl4j.own.entries import args_from_fields, describing
from nd4j2onnx.readers.dl4j.own.fields import declaration, holds_activation, own_fields
from nd4j2onnx.readers.dl4j.own.unknown import unknown_class
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.scope import Scope
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.signals import Signal

# By the class's name in lower case, without "Activation".
_PLAIN = {
    "cube": "cube",
    "hardsigmoid": "hard_sigmoid",
    "hardtanh": "hardtanh",
    "identity": "dl4j_same",
    "mish": "mish",
    "rationaltanh": "rational_tanh",
    "rectifiedtanh": "rectified_tanh",
    "relu6": "relu6",
    "selu": "selu",
    "sigmoid": "sigmoid",
    "softmax": "softmax",
    "softplus": "softplus",
    "softsign": "softsign",
    "swish": "swish",
    "tanh": "tanh",
}
_WITH_SETTINGS = ("elu", "gelu", "lrelu", "relu", "rrelu", "thresholdedrelu")
NAMES = (*_PLAIN, *_WITH_SETTINGS)
# To 0.7.1 any transform could be named.
_TRANSFORMS = ("abs", "acos", "asin", "atan", "ceil", "cos", "exp", "floor", "log", "neg", "sign", "sin", "sqrt")


@dataclass(frozen=True)
class Activation:
    op: str
    args: dict[str, Any] = field(default_factory=dict)
    is_random_in_training: bool = False

    def __call__(self, scope: Scope, x: Value) -> Value:
        return scope.op(self.op, x, **self.args)

    def on_rows(self, scope: Scope, x: Value) -> Value:
        """Where DL4J hands it a matrix, with a row for each example, step or pixel."""
        return self.for_rows(scope)(scope, x)

    def for_rows(self, scope: Scope) -> Activation:
        if self.op == "softmax" and (fault := scope.meet_later(Fault.ONE_UNIT_SOFTMAX))["warning"]:
            return Activation("dl4j_row_softmax", fault)
        return self

    def as_arg(self) -> list[Any]:
        """In the form that the recurrences take."""
        return [self.op, self.args]


IDENTITY, SIGMOID = Activation("dl4j_same"), Activation("sigmoid")


def activation_of(scope: Scope, layer: Settings, name: str = "activationFn", default: str = "") -> Activation:
    """The activation in a field of the layer. One that cannot convert refuses the layer but keeps its parameters."""
    try:
        if layer.raw(name) is not None:
            return _from_object(scope, layer.child(name))
        legacy = layer.text("activationFunction", "") if name == "activationFn" else ""
        if not legacy and not default:
            raise layer.invalid(name, "an activation")
        if legacy == "leakyrelu" and _takes_slope_from_conf(scope, layer):
            return _with_slope_from_conf(scope)
        return _from_name(scope, legacy or default)
    except ConversionError as problem:
        scope.problems.append(problem)
        return IDENTITY


def _takes_slope_from_conf(scope: Scope, layer: Settings) -> bool:
    """From 0.4-rc3.9 to 0.7.1 these layers did, while the others kept to the default."""
    if scope.build.releases.have(Change.OWN_LEAKY_SLOPE):
        return False
    in_list = layer.kind == "RnnOutputLayer" and scope.build.graph.format == LIST_FORMAT
    return "leakyreluAlpha" in scope.conf and (in_list or layer.kind in ("DenseLayer", "OutputLayer", "LossLayer"))


def _with_slope_from_conf(scope: Scope) -> Activation:
    # The builder never passed its own setting on, so the slope is 0 unless it was set afterwards.
    slope = scope.conf.number("leakyreluAlpha")
    note = f"Dense leaky ReLUs have the slope {slope:g}, as in the release that saved the file; later ones read 0.01."
    if note not in scope.build.graph.notes:
        scope.build.graph.notes.append(note)
    return Activation("leakyrelu", {"alpha": slope})


def enumerated(scope: Scope, layer: Settings, field_name: str = "activation") -> Activation:
    """The activation of a layer that is written in SameDiff, where a leaky ReLU has no slope."""
    name = layer.text(field_name).lower()
    return _from_name(scope, "relu" if name == "leakyrelu" else name)


def activated(scope: Scope, layer: Settings, x: Signal) -> Signal:
    """x after the layer's own activation. A softmax runs over the last axis, whatever that holds."""
    activation = activation_of(scope, layer)
    if activation.op == "softmax":
        x = scope.meet_beyond_rows(Fault.IDLE_SOFTMAX, x)
        x = scope.meet_beyond_rows(Fault.UNORDERED_SOFTMAX, x)
    return x.alike(activation.on_rows(scope, x.value) if (x.rank or 0) <= 2 else activation(scope, x.value))


def _from_name(scope: Scope, name: str) -> Activation:
    plain = name.lower().replace("_", "")
    if plain in _TRANSFORMS:
        return Activation(plain)
    if plain not in (*NAMES, "leakyrelu"):
        raise ConversionError(f"the activation {name!r} is not one that the converter knows")
    return _from_object(scope, Settings("lrelu" if plain == "leakyrelu" else plain, {}))


def is_built_in(kind: str) -> bool:
    return _short_name(kind) in NAMES


def _short_name(kind: str) -> str:
    return kind.lower().removeprefix("activation")


def _from_object(scope: Scope, settings: Settings) -> Activation:
    if not is_built_in(settings.kind):
        return _custom(scope, settings)
    name = _short_name(settings.kind)
    activation = Activation(_PLAIN[name]) if name in _PLAIN else _with_settings(scope, name, settings)
    settings.check_all_read()
    return activation


def _with_settings(scope: Scope, name: str, settings: Settings) -> Activation:
    match name:
        case "elu":
            return Activation("elu", {"alpha": settings.number("alpha", 1)})
        case "gelu":
            return Activation("precise_gelu" if settings.flag("precise", default=False) else "gelu")
        case "lrelu":
            return Activation("leakyrelu", {"alpha": settings.number("alpha", 0.01)})
        case "rrelu":
            # DL4J hands the mean slope to a ReLU, which takes it as its cutoff.
            settings.ignore("alpha")
            cutoff = (settings.number("l", 1 / 8) + settings.number("u", 1 / 3)) / 2
            args = {} if scope.meet(Fault.RRELU_CUTOFF) else {"cutoff": cutoff}
            return Activation("relu", args, is_random_in_training=True)
        case "thresholdedrelu":
            return Activation("thresholdedrelu", {"cutoff": settings.number("theta", 1)})
    threshold, slope = settings.number("threshold", 0), settings.number("negativeSlope", 0)
    limit = None if settings.raw("max") is None else settings.number("max")
    if (threshold, slope, limit) == (0, 0, None):
        return Activation("relu")
    return Activation("dl4j_relu", {"threshold": threshold, "slope": slope, "limit": limit})


def _custom(scope: Scope, settings: Settings) -> Activation:
    """The op of the schema that names the class. The class's fields are the op's args."""
    table = scope.build.table
    if (found := describing(table, "activation", settings)) is None:
        problem = unknown_class(scope, "activation", settings)
        try_activations_in(scope, "activation", settings)
        raise problem
    args = args_from_fields(*found, settings, partial(activation_in_field, scope, settings), set())
    return Activation(table.graph_name(found[0]), args)


def activation_in_field(scope: Scope, settings: Settings, name: str) -> list[Any]:
    """As an arg of the op for a user's class. The field holds an IActivation, or a constant of the enum Activation."""
    if not isinstance(value := settings.raw(name), str):
        return activation_of(scope, settings, name).as_arg()
    return (_from_name(scope, value) if declaration(settings) is None else enumerated(scope, settings, name)).as_arg()


def try_activations_in(scope: Scope, role: str, settings: Settings) -> None:
    """Look into an unknown class, so that the unknown activations among its fields are refused along with it."""
    for key, value in own_fields(role, settings).items():
        if holds_activation(role, key, value):
            activation_of(scope, settings, key)
