"""Checks the calls of a rule, in every branch, without running it."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from nd4j2onnx.emit.signatures import known_ops, signatures_of
from nd4j2onnx.rules.builtins import Function
from nd4j2onnx.rules.parse import Rule, RuleError, callee, is_onnx, nearest

# For these the nearest name misleads: ONNX's Sum(x), Max(x) and Mean(x) are x itself.
_NUMPY_NAMES = {
    "sum": "sum_over(x, axes=...) sums a tensor, and total(items) a list.",
    "mean": "mean_over(x, axes=...) is the mean of a tensor.",
    "max": "max_over(x, axes=...) is the maximum of a tensor, and maximum(x, y) the larger of two.",
    "min": "min_over(x, axes=...) is the minimum of a tensor, and minimum(x, y) the smaller of two.",
}


class CallParameters(NamedTuple):
    """What a call may pass, and what it must."""

    positional: tuple[str, ...]
    # The most positional operands, or None for any number.
    most: int | None
    keywords: frozenset[str]
    required: tuple[str, ...]
    # What the callee calls its keywords.
    noun: str = "arg"


def function_parameters(function: Function) -> CallParameters:
    kind, parameters = inspect.Parameter, function.parameters()
    positional = tuple(each.name for each in parameters if each.kind is kind.POSITIONAL_OR_KEYWORD)
    named = [each for each in parameters if each.kind in (kind.POSITIONAL_OR_KEYWORD, kind.KEYWORD_ONLY)]
    return CallParameters(
        positional,
        None if any(each.kind is kind.VAR_POSITIONAL for each in parameters) else len(positional),
        frozenset(each.name for each in named),
        tuple(each.name for each in named if each.default is kind.empty),
    )


def onnx_parameters(op: str) -> CallParameters | None:
    """What any opset that rules are written for allows, since a rule may ask which opset is written."""
    versions = signatures_of(op)
    if not versions:
        return None
    inputs = max((each.inputs for each in versions), key=len)
    needs = [
        {each.name for each in version.inputs if not each.optional}
        | {name for name, each in version.schema.attributes.items() if each.required}
        for version in versions
    ]
    keywords = {name for each in versions for name in (*each.attributes, *(formal.name for formal in each.inputs))}
    most = max(each.schema.max_input for each in versions)
    return CallParameters(
        tuple(each.name for each in inputs),
        most if most == len(inputs) else None,
        frozenset({*keywords, "outputs"}),
        tuple(sorted(set.intersection(*needs))),
        "attribute or input",
    )


def call_fault(call: ast.Call, parameters: CallParameters) -> RuleError | None:
    name = f"ONNX's {callee(call)}" if is_onnx(callee(call)) else callee(call)
    keywords = [str(keyword.arg) for keyword in call.keywords]
    count = sum(not isinstance(each, ast.Starred) for each in call.args)
    if unknown := [keyword for keyword in keywords if keyword not in parameters.keywords]:
        listed = f"It takes {', '.join(sorted(parameters.keywords - {'outputs'})) or 'none'}."
        remedy = nearest(unknown[0], parameters.keywords) or listed
        return RuleError(f"{name} has no {parameters.noun} {unknown[0]!r}", remedy=remedy)
    if parameters.most is not None and count > parameters.most:
        by_keyword = ", ".join(sorted(parameters.keywords - {*parameters.positional, "outputs"}))
        return RuleError(
            f"{name} takes at most {parameters.most} input{'s' * (parameters.most != 1)}, not {count}",
            remedy=f"These are given by keyword: {by_keyword}." if by_keyword else "",
        )
    if twice := [keyword for keyword in keywords if keyword in parameters.positional[:count]]:
        return RuleError(f"{name} is given {twice[0]} twice")
    given = {*keywords, *parameters.positional[: count if count == len(call.args) else None]}
    if missing := [each for each in parameters.required if each not in given]:
        return RuleError(f"{name} lacks its {'input' if missing[0] in parameters.positional else 'arg'} {missing[0]}")
    return None


def faults(
    rule: Rule, ops: Callable[[str], CallParameters | None], functions: Mapping[str, Function], names: Iterable[str]
) -> Iterator[tuple[ast.Call, RuleError]]:
    """Each faulty call. `ops` tells what an op of the table takes, and `names` are those to suggest."""
    for call in rule.calls():
        name = callee(call)
        if is_onnx(name):
            parameters = onnx_parameters(name)
        else:
            parameters = ops(name) or (function_parameters(functions[name]) if name in functions else None)
        if parameters is None:
            cause = f"{'ONNX' if is_onnx(name) else 'the table'} has no op {name!r}"
            callable_names = [each for each in names if each.isidentifier() and not is_onnx(each)]
            fault: RuleError | None = RuleError(
                cause, remedy=_NUMPY_NAMES.get(name) or nearest(name, [*callable_names, *functions, *known_ops()])
            )
        else:
            fault = call_fault(call, parameters)
        if fault:
            yield call, fault.at(rule.text, call.lineno)
