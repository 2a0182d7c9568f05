"""One entry of the table, checked and parsed from its YAML."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.rules.parse import Rule, parse_python, unparsed_rule
from nd4j2onnx.table.arguments import REQUIRED, Argument, ArgumentSource, parse_argument, parse_sources
from nd4j2onnx.table.datavec import DataVecAlias, parse_datavec
from nd4j2onnx.table.lines import place_of_rule

if TYPE_CHECKING:
    from nd4j2onnx.table.classes import ClassBinding

FAMILIES = tuple(
    """transform_float transform_same transform_bool transform_strict transform_any reduce_float reduce_same reduce_long
    reduce_bool index_reduce scalar scalar_bool broadcast broadcast_bool pairwise pairwise_bool reduce3 summary_stats
    random custom logic""".split()
)
# A TensorFlow alias is an internal entry of its own, under this prefix.
TENSORFLOW_PREFIX = "tf."
ROLES = ("loss", "carrier", "primitive")
KEYS: dict[str, type | tuple[type, ...]] = {
    "name": str,
    "aliases": list,
    "summary": str,
    "internal": bool,
    "role": str,
    "ids": dict,
    "inputs": list,
    "args": dict,
    "ignores": list,
    "tensorflow": (list, type(None)),
    "onnx": (str, type(None)),
    "dl4j": list,
    "dl4j_class": dict,
    "datavec": (str, dict),
    "emits": list,
    "lower": (str, dict),
    "fused": str,
    "gradient": (str, dict),
    "unsupported": str,
    "notes": list,
    "examples": list,
}

Gradient = Rule | Literal["zero", "none"]


class Input(NamedTuple):
    name: str
    optional: bool = False
    variadic: bool = False


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Entry:
    name: str
    aliases: tuple[str, ...] = ()
    summary: str = ""
    internal: bool = False
    # One of ROLES, for the ops that a SameDiff reader treats apart and for the building blocks of rules.
    role: str | None = None
    ids: Mapping[str, int | None] = field(default_factory=dict)
    inputs: tuple[Input, ...] = ()
    args: Mapping[str, Argument] = field(default_factory=dict)
    ignores: tuple[ArgumentSource, ...] = ()
    tensorflow: Mapping[str, Entry] = field(default_factory=dict)
    onnx: str | None = None
    # The custom DL4J activation classes that this op computes.
    dl4j: tuple[str, ...] = ()
    dl4j_class: ClassBinding | None = None
    datavec: DataVecAlias | None = None
    lower: Rule | None = None
    # The same result from a single ONNX node, for the targets that run it.
    fused: Rule | None = None
    # By input. None where the gradient follows from the ops that `lower` calls.
    gradient: Mapping[str, Gradient] | None = None
    unsupported: str | None = None
    # The ONNX ops that it becomes, stated where they cannot be read from the rule.
    emits: tuple[str, ...] | None = None
    notes: tuple[str, ...] = ()
    examples: tuple[Rule, ...] = ()
    topic: str = ""
    place: str = ""
    is_users: bool = False

    def place_of(self, text: str, line: int) -> str:
        """FILE:LINE for a line of one of its rules."""
        return place_of_rule(self.place, text, line)

    def rules(self) -> Iterator[Rule]:
        aliases = [alias.lower for alias in self.tensorflow.values()]
        rules = [self.lower, self.fused, *(self.gradient or {}).values(), *aliases]
        return (rule for rule in rules if isinstance(rule, Rule))


def parse_entry(written: Mapping[str, Any], topic: str, place: str, *, is_users: bool = False) -> Entry:
    entry = unparsed_entry(written, topic, place, is_users=is_users)
    for rule in (*entry.rules(), *entry.examples):
        rule.check()
    return entry


def unparsed_entry(written: Mapping[str, Any], topic: str, place: str, *, is_users: bool = False) -> Entry:
    """An entry whose rules are parsed on first use. A conversion needs few of its gradients, aliases and examples."""
    _check_keys(written)
    inputs = _inputs(written.get("inputs", []))
    args = {str(name): parse_argument(str(name), text) for name, text in written.get("args", {}).items()}
    names = [*(each.name for each in inputs), *args]
    if len(set(names)) < len(names):
        raise ConversionError("its inputs and args need distinct names")
    binding = None
    if "dl4j_class" in written:
        # Few entries have one, and a query should start quickly.
        from nd4j2onnx.table.classes import parse_binding

        binding = parse_binding(written["dl4j_class"], names[: len(inputs)])
    if binding and binding.same_as:
        if "lower" in written:
            raise ConversionError("same_as takes the built-in class's formula, so the entry has no lower")
        written = {**written, "unsupported": f"it is no op, but stands for DL4J's {binding.same_as}"}
    return Entry(
        name=written["name"],
        aliases=_texts(written, "aliases"),
        summary=written.get("summary", ""),
        internal=written.get("internal", False),
        role=_role(written.get("role")),
        ids=_ids(written.get("ids", {})),
        inputs=inputs,
        args=args,
        ignores=parse_sources(_texts(written, "ignores")),
        tensorflow={
            tensorflow_name(alias): replace(_tensorflow_alias(alias, written, inputs, place), is_users=is_users)
            for alias in written.get("tensorflow") or []
        },
        onnx=written.get("onnx"),
        dl4j=_texts(written, "dl4j"),
        dl4j_class=binding,
        datavec=parse_datavec(written["datavec"]) if "datavec" in written else None,
        lower=_lower(written, inputs, names),
        fused=_fused(written, names),
        gradient=_gradient(written, inputs, names),
        unsupported=written.get("unsupported"),
        emits=_texts(written, "emits") if "emits" in written else None,
        notes=_texts(written, "notes"),
        examples=tuple(unparsed_rule(text, ()) for text in _texts(written, "examples")),
        topic=topic,
        place=place,
        is_users=is_users,
    )


def tensorflow_name(alias: object) -> str:
    """The op's name in either form of alias: `Name`, or `Name(signature): rule`."""
    signature = next(iter(alias), "") if isinstance(alias, dict) else alias
    return str(signature).partition("(")[0].strip()


def is_shared(alias: object) -> bool:
    """`Name: {same_as: op}` lists a TensorFlow name that ND4J declares twice, and leaves it to the other op."""
    return isinstance(alias, dict) and any(isinstance(body, dict) and "same_as" in body for body in alias.values())


def _check_keys(written: Mapping[str, Any]) -> None:
    for key, value in written.items():
        if key not in KEYS:
            raise ConversionError(f"unknown key {key!r}; the keys are {', '.join(KEYS)}")
        if not isinstance(value, KEYS[key]):
            raise ConversionError(f"{key} cannot be {value!r:.80}")
    if not written.get("internal"):
        # No other framework has a user's class.
        for key in ("summary",) if "dl4j_class" in written else ("summary", "tensorflow", "onnx"):
            if key not in written:
                raise ConversionError(f"{key} is missing" + ("" if key == "summary" else "; write null for none"))


def _texts(written: Mapping[str, Any], key: str) -> tuple[str, ...]:
    for item in written.get(key, []):
        if not isinstance(item, str):
            raise ConversionError(f"{key} is a list of texts; quote {item!r:.80}")
    return tuple(written.get(key, ()))


def _role(written: str | None) -> str | None:
    if written not in (None, *ROLES):
        raise ConversionError(f"role is {' or '.join(ROLES)}, not {written!r:.80}")
    return written


def _ids(written: Mapping[str, Any]) -> Mapping[str, int | None]:
    for family, number in written.items():
        if family not in FAMILIES or not isinstance(number, int | None):
            raise ConversionError(f"ids maps a family to its opNum; the families are {', '.join(FAMILIES)}")
    return written


def _inputs(written: list[Any]) -> tuple[Input, ...]:
    inputs = []
    for text in map(str, written):
        name = text.removesuffix("...").removesuffix("=None")
        if not name.isidentifier():
            raise ConversionError(f"an input is written `x`, `x=None` or `xs...`, not {text!r}")
        inputs.append(Input(name, optional=text.endswith("=None"), variadic=text.endswith("...")))
    if any(each.variadic for each in inputs[:-1]):
        raise ConversionError("only the last input can be variadic")
    return tuple(inputs)


def _pass_inputs(op: str, inputs: tuple[Input, ...]) -> str:
    return f"{op}({', '.join('*' * each.variadic + each.name for each in inputs)})"


def _lower(written: Mapping[str, Any], inputs: tuple[Input, ...], names: list[str]) -> Rule | None:
    if "unsupported" in written:
        if "lower" in written:
            raise ConversionError("an op is either lowered or unsupported")
        return None
    if "lower" in written:
        return unparsed_rule(written["lower"], names)
    if not written.get("onnx") or written.get("args") or "gradient" not in written:
        raise ConversionError("lower can be left out only by an op with an ONNX alias, a gradient and no args")
    return unparsed_rule(_pass_inputs(written["onnx"], inputs), names)


def _fused(written: Mapping[str, Any], names: list[str]) -> Rule | None:
    if "fused" not in written:
        return None
    if "lower" not in written:
        raise ConversionError("fused stands in for lower, which is missing")
    rule = unparsed_rule(written["fused"], names)
    if len(ops := rule.onnx_ops) != 1:
        raise ConversionError(f"fused calls one ONNX op, but this one calls {', '.join(sorted(ops)) or 'none'}")
    return rule


def _gradient(written: Mapping[str, Any], inputs: tuple[Input, ...], names: list[str]) -> dict[str, Gradient] | None:
    stated = written.get("gradient")
    if stated is None:
        return None
    if stated in ("zero", "none"):
        return {each.name: stated for each in inputs}
    if not isinstance(stated, dict) or set(stated) != {each.name for each in inputs}:
        raise ConversionError("gradient is zero, none, or a mapping from every input to a rule, zero or none")
    return {
        name: rule if rule in ("zero", "none") else unparsed_rule(rule, [*names, "grad", "result"])
        for name, rule in stated.items()
    }


def _tensorflow_alias(alias: object, owner: Mapping[str, Any], owner_inputs: tuple[Input, ...], place: str) -> Entry:
    """TensorFlow's op as an entry: positional parameters are its inputs, keyword-only ones its attributes."""
    inputs, args, body = owner_inputs, dict[str, Argument](), None
    if isinstance(alias, dict) and len(alias) == 1:
        ((signature, body),) = alias.items()
        if "(" in str(signature):
            inputs, args = _signature(signature)
    elif not isinstance(alias, str) or not alias.isidentifier():
        raise ConversionError(f"a TensorFlow alias is `Name` or `Name(signature): rule`, not {alias!r:.80}")
    unsupported = owner.get("unsupported") if body is None else None
    if isinstance(body, dict) and "unsupported" in body:
        unsupported = str(body["unsupported"])
    lower = None
    if unsupported is None and not is_shared(alias):
        # An op whose own name cannot be called in a rule (Pow, and) is called by its first alias that can.
        spellings = [owner["name"], *owner.get("aliases", [])]
        callable_name = next((name for name in spellings if not name[:1].isupper()), owner["name"])
        names = [*(each.name for each in inputs), *args]
        lower = unparsed_rule(_pass_inputs(callable_name, inputs) if body is None else body, names)
    name = TENSORFLOW_PREFIX + tensorflow_name(alias)
    return Entry(name=name, internal=True, inputs=inputs, args=args, lower=lower, unsupported=unsupported, place=place)


def _signature(text: str) -> tuple[tuple[Input, ...], dict[str, Argument]]:
    definition = parse_python(f"def {text}: pass").body[0]
    assert isinstance(definition, ast.FunctionDef)
    parameters = definition.args
    required = len(parameters.args) - len(parameters.defaults)
    inputs = [Input(each.arg, optional=at >= required) for at, each in enumerate(parameters.args)]
    if parameters.vararg:
        inputs.append(Input(parameters.vararg.arg, variadic=True))
    try:
        defaults = [REQUIRED if node is None else ast.literal_eval(node) for node in parameters.kw_defaults]
    except (ValueError, TypeError):
        raise ConversionError(f"the defaults in {text!r} must be literals") from None
    attributes = zip(parameters.kwonlyargs, defaults, strict=True)
    return tuple(inputs), {each.arg: Argument(each.arg, "any", default=default) for each, default in attributes}
