"""What to write in place of a blocked call. Nothing is offered that has not been judged to work."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from lnnkb.calls.call import Dims
from lnnkb.calls.expressions import NAMESPACES, Reader, dotted
from lnnkb.calls.network import Network
from lnnkb.calls.replacements import replacements_for
from lnnkb.calls.signatures import signature, write_arguments
from lnnkb.errors import UsageError
from lnnkb.graph.model import Tensor
from lnnkb.queries.answers import TriedCall
from lnnkb.queries.judging import JudgedCall
from lnnkb.queries.syntax import Question, parse_call

_MOST_CHANGES = 4
_SMALL_VALUES = range(17)
"""Kernels, strides and paddings are searched one by one, and anything larger by halving."""
_Variant = tuple[dict[str, Any], Dims]


def replacements(blocked: JudgedCall, *, vary: bool = True) -> list[TriedCall]:
    """The first that keeps the function, and the first that needs retraining. `vary` also tries other arguments."""
    if len(blocked.trial.calls) != 1:
        return []
    keeping = next(_recorded(blocked, keeps=True), None)
    varied = _with_other_arguments(blocked) if vary else None
    changing = varied or next(_recorded(blocked, keeps=False), None)
    is_repeated = keeping and changing and (keeping.call, keeping.inputs) == (changing.call, changing.inputs)
    return list(filter(None, (keeping, None if is_repeated else changing)))


def _recorded(blocked: JudgedCall, *, keeps: bool) -> Iterator[TriedCall]:
    """One that itself needs `lnnkb fix` helps only where the call cannot be mended."""
    trial, call = blocked.trial, blocked.trial.calls[0]
    scope = {**call.arguments, "x": call.operand, "y": Tensor("y", shape=trial.outputs[0])}
    mendable = []
    for record, row in replacements_for(call):
        with suppress(UsageError):
            if row.by and (record.grade == "exact") == keeps:
                text = ast.unparse(_Filler(blocked, scope).visit(parse_call(" ".join(row.by.split()))))
                other = _without_defaults(blocked.judge.remembered(text, trial.shapes))
                if other.fate == "works":
                    yield other.summary(keeps_function=keeps and other.trial.outputs == trial.outputs)
                elif blocked.fate == "fails" and other.fate == "after-fix":
                    mendable.append(other.summary(keeps_function=keeps and other.trial.outputs == trial.outputs))
    yield from mendable


def _without_defaults(judged: JudgedCall) -> JudgedCall:
    """One layer is written as `_with_other_arguments` writes it, so that the two can be compared."""
    calls, trial = judged.trial.calls, judged.trial
    if len(calls) != 1 or len(trial.shapes) > 1 or not trial.text.startswith("nn."):
        return judged
    return judged.judge.remembered(_text(judged, calls[0].arguments), trial.shapes)


class _Filler(ast.NodeTransformer):
    """Writes the values of a layer's parameters and sizes into a record's replacement."""

    def __init__(self, blocked: JudgedCall, scope: Mapping[str, Any]) -> None:
        self.target, self.scope = blocked.judge.target, scope

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.expr) or any(isinstance(part, ast.Call | ast.List) for part in ast.walk(node)):
            return self.generic_visit(node)
        if dotted(node).partition(".")[0] in NAMESPACES:
            return node
        if isinstance(node, ast.Attribute) and node.attr != "shape":
            return self.generic_visit(node)
        network = Network(self.target)
        value = Reader(network, self.scope).value(node)
        if network.calls:
            return self.generic_visit(node)
        return ast.Name(value.name) if isinstance(value, Tensor) else ast.Constant(value)


def _with_other_arguments(blocked: JudgedCall) -> TriedCall | None:
    """Changes one argument at a time, each as little as removes a fault, until none is left."""
    current, call = blocked, blocked.trial.calls[0]
    if len(blocked.trial.shapes) > 1 or not all(map(_is_literal, call.arguments.values())):
        return None
    for _ in range(_MOST_CHANGES):
        if not (current.broken and (better := next(_improvements(current), None))):
            break
        current = better
    # Some faults, such as an attribute that Linger never writes, are left to `lnnkb fix` whatever the arguments.
    helps = current.fate == "works" or (current.fate == "after-fix" and blocked.fate == "fails")
    return current.summary() if helps else None


def _first_fault(current: JudgedCall) -> str:
    """Preferably one that a designer's limit explains."""
    limited = {_id(limit.rule) for limit in current.trial.calls[0].spelling.layer.limits}
    return next((rule for rule in current.broken if _id(rule) in limited), current.broken[0])


def _id(rule: str) -> str:
    """Linger and the packer call the same limit by the same id."""
    return rule.partition("/")[2]


def _is_literal(value: Any) -> bool:
    return all(map(_is_literal, value)) if isinstance(value, tuple) else isinstance(value, int | float | str | None)


def _improvements(current: JudgedCall) -> Iterator[JudgedCall]:
    call, rule = current.trial.calls[0], _first_fault(current)
    limited = [it.of for it in call.spelling.layer.limits if _id(it.rule) == _id(rule)]
    counts = [size for size in call.spelling.layer.input if isinstance(size, str)]
    for name in dict.fromkeys(limited):
        if name in call.arguments and name not in counts:
            variants = sorted(
                _other_values(current, name), key=lambda it: _outputs(current, it) != current.trial.outputs
            )
            yield from _better(current, variants)
    yield from _better(current, _other_inputs(current))
    if fewer := _with_fewer_channels(current):
        yield fewer


def _better(current: JudgedCall, variants: Iterator[_Variant] | list[_Variant]) -> Iterator[JudgedCall]:
    for variant in variants:
        if (other := _judged(current, variant)) and _improves(other, current):
            yield other


def _improves(other: JudgedCall, current: JudgedCall) -> bool:
    """The first fault is gone, under either tool's name for it, and no new one has come."""
    before, after = (set(map(_id, it.broken)) for it in (current, other))
    return after < before and _id(_first_fault(current)) not in after


def _text(current: JudgedCall, arguments: Mapping[str, Any]) -> str:
    spelling = current.trial.calls[0].spelling
    return spelling.call(write_arguments(spelling, arguments))


def _judged(current: JudgedCall, variant: _Variant) -> JudgedCall | None:
    try:
        return current.judge.judge(_text(current, variant[0]), [variant[1]])
    except UsageError:
        return None


def _outputs(current: JudgedCall, variant: _Variant) -> list[Dims | None]:
    try:
        return [it.dims for it in Question(_text(current, variant[0]), [variant[1]], current.judge.target).outputs]
    except UsageError:
        return []


def _other_values(current: JudgedCall, name: str) -> Iterator[_Variant]:
    """Nearest first, each with the padding that keeps the output's size if there is one."""
    call, dims = current.trial.calls[0], current.trial.shapes[0]
    value, default = call.arguments[name], signature(call.spelling.layer.parameters).parameters[name].default
    values: list[Any] = [default]
    if name == "stride" and value is None:
        value = call.arguments["kernel_size"]
    if isinstance(value, bool):
        values = [not value]
    elif isinstance(value, int):
        values = sorted((-1, *_SMALL_VALUES), key=lambda other: (abs(other - value), other))[1:]
    elif isinstance(value, tuple) and all(isinstance(item, int) for item in value):
        values = [tuple(min(item, bound) for item in value) for bound in reversed(_SMALL_VALUES)]
        values += [tuple(max(item, bound) for item in value) for bound in _SMALL_VALUES[:5]]
    elif name == "padding":
        values = list(_SMALL_VALUES)
    for other in dict.fromkeys(values):
        changed = {**call.arguments, name: other}
        padded = (({**changed, "padding": amount}, dims) for amount in _paddings(changed, name))
        yield next((it for it in padded if _outputs(current, it) == current.trial.outputs), (changed, dims))


def _paddings(arguments: Mapping[str, Any], changed: str) -> list[Any]:
    if changed == "padding" or not {"padding", "kernel_size"} <= arguments.keys():
        return []
    kernel, dilation = arguments["kernel_size"], arguments.get("dilation", 1)
    step = dilation if isinstance(dilation, int) else 1
    half = tuple(step * (size - 1) // 2 for size in kernel) if isinstance(kernel, tuple) else step * (kernel - 1) // 2
    return [arguments["padding"], half, 0]


def _other_inputs(current: JudgedCall) -> Iterator[_Variant]:
    """One sample, or a map that is a few rows higher or lower."""
    arguments, dims = dict(current.trial.calls[0].arguments), current.trial.shapes[0]
    if dims[0] > 1:
        yield arguments, (1, *dims[1:])
    for step in (-1, 1, -2, 2, -3, 3) if len(dims) == 4 else ():
        if dims[2] + step > 0:
            yield arguments, (*dims[:2], dims[2] + step, dims[3])


def _with_fewer_channels(current: JudgedCall) -> JudgedCall | None:
    """The most input channels that remove the first fault, by halving."""
    call, dims = current.trial.calls[0], current.trial.shapes[0]
    ordinary = call.spelling.layer.input
    name = next((size for size in ordinary if isinstance(size, str)), None)
    axis = len(dims) - 1 if len(dims) < 2 or (name and ordinary[-1] == name) else 1
    depthwise = call.arguments.get("groups", 1) == dims[axis] > 1
    tied = [name, "groups", "out_channels"] if depthwise else [name]
    best, low, high = None, 0, dims[axis]
    while high - low > 1:
        middle = (low + high) // 2
        arguments = {**call.arguments, **{key: middle for key in tied if key}}
        other = _judged(current, (arguments, (*dims[:axis], middle, *dims[axis + 1 :])))
        if other and _first_fault(current) not in other.broken:
            best, low = other, middle
        else:
            high = middle
            if best is None and high * 8 < dims[axis]:
                break  # a layer that has to shrink so far is no longer near
    return best
