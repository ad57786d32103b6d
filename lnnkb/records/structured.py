"""What a structured condition implies: its test, its sentence, what it shows, and its boundary probes."""

from collections.abc import Callable, Sequence
from typing import Any

from lnnkb.records.models.base import Probe
from lnnkb.records.models.operator import Condition, Operator
from lnnkb.records.specs import TensorSpec

DTYPES = ("int8", "int16", "int32", "float32")


def either(items: Sequence[object], word: str = "or") -> str:
    names = [str(item) for item in items]
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else names[0]


def derive(condition: Condition, operator: Operator) -> None:
    """Fill in what the record left out."""
    if condition.tensor:
        test, says, shows, accept, reject = _on_tensor(condition, operator)
    elif condition.attribute:
        test, says, shows, accept, reject = _on_attribute(condition, operator)
    elif names := condition.requires:
        test = " and ".join(f"has({name!r})" for name in names)
        says, shows = f"The node must carry {either(names, 'and')}.", []
        accept, reject = {}, {names[0]: None}
    else:
        test, says, shows, accept, reject = condition.holds, "", [], {}, None
    condition.test, condition.says = test, condition.says or says
    if condition.shows is None and not condition.holds:
        condition.shows = shows
    probes = condition.probes
    # What the author gives for both sides is kept on the accepting one; the derived rejection overrides it.
    accepts = [{**accept, **probes.given, **own} for own in probes.accepts or [{}]]
    rejects = [{**probes.given, **own} for own in probes.rejects or ([] if reject is None else [reject])]
    unprobed = probes.only == "neither" or (condition.violation == "unknown" and probes.accept is None)
    condition.probes = probes.replaced(
        accepts=[] if unprobed or probes.only == "reject" else accepts,
        rejects=[] if unprobed or probes.only == "accept" else rejects,
    )


_Derived = tuple[str, str, list[str], Probe, Probe | None]


def _on_tensor(condition: Condition, operator: Operator) -> _Derived:
    name = str(condition.tensor)
    ranks = [condition.rank] if isinstance(condition.rank, int) else condition.rank
    parts: list[tuple[str, Sequence[object], Callable[[], str]]] = [
        ("dtype", condition.dtype, lambda: f"be {either(condition.dtype)}"),
        ("rank", ranks, lambda: f"have rank {either(ranks)}"),
        ("layout", [condition.layout] if condition.layout else [], lambda: f"be laid out as {condition.layout}"),
        ("constant", [] if condition.constant is None else [condition.constant], lambda: _constness(condition)),
    ]
    parts = [part for part in parts if part[1]]
    test = " and ".join(f"{name}.{fact} in {allowed!r}" for fact, allowed, _ in parts)
    says = f"Tensor {name} must {either([phrase() for *_, phrase in parts], 'and')}."
    written = condition.probes.given.get(name, operator.example.inputs.get(name))
    accept: Probe = {}
    reject = None
    if isinstance(written, str):
        spec = TensorSpec.parse(written)
        if condition.dtype:
            if spec.dtype not in condition.dtype:
                accept = {name: str(spec._replace(dtype=condition.dtype[0]))}
            other = next((dtype for dtype in DTYPES if dtype not in condition.dtype), "int64")
            reject = {name: str(spec._replace(dtype=other))}
        elif ranks:
            reject = {name: str(spec._replace(dims=f"[{'1, ' * (max(ranks) + 1 - spec.rank)}{spec.dims[1:]}"))}
        elif condition.constant is not None:
            reject = {name: str(spec._replace(kind="raw" if condition.constant else "const", values=""))}
    return f"{name} is None or ({test})", says, [f"{name}.{part[0]}" for part in parts], accept, reject


def _constness(condition: Condition) -> str:
    return "be a constant" if condition.constant else "not be a constant"


def _on_attribute(condition: Condition, operator: Operator) -> _Derived:
    name = str(condition.attribute)
    declared = operator.attributes[name]
    is_list = declared.type in ("ints", "floats")
    item = "item" if is_list else f"lower({name})" if declared.type == "string" else name
    tests, phrases = [], []
    inside: Any = None
    outside: Any = None
    low, high, allowed = condition.min, condition.max, condition.one_of
    if allowed:
        tests.append(f"{item} in {allowed!r}")
        phrases.append(either(allowed))
        numbers = [value for value in allowed if isinstance(value, int)]
        inside, outside = (max(numbers), _nearest_outside(numbers)) if numbers else (None, "other")
    if low is not None or high is not None:
        tests.append(" <= ".join(str(side) for side in (low, item, high) if side is not None))
        phrases.append(f"at least {low}" if high is None else f"at most {high}" if low is None else f"{low} to {high}")
        inside, outside = (high, high + 1) if high is not None else (low, (low or 0) - 1)
    if condition.power_of_two:
        tests.append(f"is_power_of_two({item})")
        phrases.append("a power of two")
        outside = 12.0
    test = " and ".join(tests)
    says = f"{'Each value of' if is_list else 'Attribute'} {name} must be {' and '.join(phrases)}." if phrases else ""
    if is_list:
        example = operator.example.attributes.get(name)
        count = condition.length or (len(example) if isinstance(example, list) else 1)
        test = test and f"all({test} for item in {name})"
        inside, outside = (None if value is None else [value] * count for value in (inside, outside))
        if condition.length:
            test = " and ".join(filter(None, (f"len({name}) == {condition.length}", test)))
            amount = "one value" if condition.length == 1 else f"{condition.length} values"
            each = f", {'' if condition.length == 1 else 'each '}{' and '.join(phrases)}" if phrases else ""
            says = f"Attribute {name} must have {amount}{each}."
            outside = outside or [1] * (count - 1 or 2)
    if condition.required:
        test = " and ".join(filter(None, (f"has({name!r})", test)))
        says = says.replace(" must be ", " must be present and be ") or f"The node must carry {name}."
    else:
        test = f"{name} is None or ({test})"
    return test, says, [name], {} if inside is None else {name: inside}, {name: outside}


def _nearest_outside(allowed: list[int]) -> int:
    """The first gap, or what lies just beyond. Bit widths step by doubling."""
    doubling = min(allowed) >= 4
    candidate = min(allowed)
    while candidate in allowed:
        candidate = candidate * 2 if doubling else candidate + 1
    return candidate
