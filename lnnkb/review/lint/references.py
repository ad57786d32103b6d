"""Checks that every name in a record refers to something. Loading has checked the names within expressions."""

import ast
from collections.abc import Collection, Iterator
from typing import Any

from lnnkb.engine.facts import OPEN_ATTRIBUTES, OPEN_SCALES
from lnnkb.engine.rewrites import REWRITES
from lnnkb.graph.folding import VALUES
from lnnkb.graph.model import ITEM_BYTES
from lnnkb.graph.shapes import SHAPES
from lnnkb.records.expression.syntax import ExpressionError, dotted_name, parse
from lnnkb.records.kinds import kind_of
from lnnkb.records.specs import probe_operators
from lnnkb.records.wording import PLACEHOLDER
from lnnkb.review.lint.faults import Fault, Linted, fault_of, unknown, walk

_ENGINE_MARKS = ("derived", "folded", "dead", OPEN_ATTRIBUTES, OPEN_SCALES)
# For a kind of record: the lists whose entries must differ in a field, across all its files.
_UNIQUE = {
    "rules": (("conditions", "id"), ("claims", "id")),
    "toolchains": (("thinker", "version"), ("linger", "version")),
    "diagnostics": (("signatures", "id"), ("tools", "name")),
}


def duplicate_id(linted: Linted) -> Iterator[Fault]:
    """Two operators answer to one type name, or one id names two different things."""
    matrix = linted.matrix
    owners = {name: name for name in matrix.operators}
    for name, operator in matrix.operators.items():
        for index, other in enumerate(operator.names):
            if owners.setdefault(other, name) != name:
                yield Fault(operator.file, ["names", index], f"{other} is already a name of {owners[other]}")
        for condition in operator.conditions:
            if any(claim.id == condition.id for claim in operator.claims):
                yield fault_of(condition, "is the id of a claim as well")
    first: dict[tuple[str, str], str] = {}
    for file, data in linted.written.items():
        for key, field in _UNIQUE.get(kind_of(file), ()):
            for index, entry in enumerate(data.get(key, ())):
                if (identity := (key, entry.get(field))) in first:
                    yield Fault(file, [key, index], f"{identity[1]!r} is already defined in {first[identity]}")
                first.setdefault(identity, file)


def unknown_reference(linted: Linted) -> Iterator[Fault]:
    """A record names an operator, rule, platform, release, dtype or repair that does not exist."""
    matrix = linted.matrix
    operators, op_types, platforms = matrix.operators, {*matrix.operators, *matrix.op_types}, matrix.platforms
    claims = {claim.rule for operator in operators.values() for claim in operator.claims}
    for operator, rule in linted.rules():
        file, at = rule.file, rule.at
        if rule.alternative:
            yield from unknown(file, [*at, "alternative"], "claim", rule.alternative, claims)
        for key, what, known in (("produces", "operator", operators), ("dtype", "dtype", ITEM_BYTES)):
            for name in getattr(rule, key, ()):
                yield from unknown(file, [*at, key], what, name, known)
        for name in rule.probes.platforms:
            yield from unknown(file, [*at, "probes", "platforms"], "platform", name, platforms)
        for probe in filter(None, (rule.probes.accept, rule.probes.reject)):
            for name in probe_operators(probe, operator.operator):
                yield from unknown(file, [*at, "probes"], "operator", name, op_types)
    for operator in operators.values():
        for name in operator.quantized_as:
            yield from unknown(operator.file, ["quantized_as"], "operator", name, op_types)
        for name in operator.example.per_platform:
            yield from unknown(operator.file, ["example", "per_platform", name], "platform", name, platforms)
        for name in operator.memory.storage:
            inputs = [it.rstrip("?*") for it in operator.inputs]
            yield from unknown(operator.file, ["memory", "storage", name], "input", name, inputs)
    for platform in platforms.values():
        for name in platform.without_runtime.refused if platform.without_runtime else ():
            yield from unknown(platform.file, ["without_runtime", "refused", name], "operator", name, operators)
    diagnostics = matrix.records("diagnostics")
    tools = {tool.name for record in diagnostics for tool in record.tools}
    rules = {rule.rule for _, rule in linted.rules()}
    rules |= {condition.rule for record in matrix.records("exports") for condition in record.conditions}
    for record in diagnostics:
        for index, signature in enumerate(record.signatures):
            for key, what, names in (("rules", "rule", rules), ("tools", "tool", tools)):
                for name in getattr(signature, key):
                    yield from unknown(record.file, ["signatures", index, key], what, name, names)
    for file, place, value in linted.values:
        if tuple(place[-3::2]) == ("sources", "thinker"):
            yield from unknown(file, place, "release", value, matrix.releases)


def unknown_function(linted: Linted) -> Iterator[Fault]:
    """A record names a shape, value, rewrite, export or repair function that lnnkb does not have."""
    for operator in linted.matrix.operators.values():
        yield from unknown(operator.file, ["shape"], "shape function", operator.shape, SHAPES)
        if operator.value:
            yield from unknown(operator.file, ["value"], "value function", operator.value, VALUES)
    for rewrite in linted.matrix.rewrites:
        yield from unknown(rewrite.file, ["function"], "rewrite function", rewrite.function, REWRITES)


def unknown_literal(linted: Linted) -> Iterator[Fault]:
    """An expression looks for a mark, operator, dtype or platform that does not exist, and so never finds it."""
    matrix = linted.matrix
    marks = {*_ENGINE_MARKS, *(name for rewrite in matrix.rewrites for name in (rewrite.rewrite, *rewrite.marks))}
    vocabularies: dict[str, tuple[str, Collection[str]]] = {
        "marks": ("mark", marks),
        **dict.fromkeys(("target.name", "target.family"), ("platform", matrix.platforms)),
        ".dtype": ("dtype", ITEM_BYTES),
        **dict.fromkeys((".producer", ".consumers", "graph.operators"), ("operator", matrix.operators)),
    }
    for file, at, text in linted.values:
        if isinstance(text, str) and any(fact in text for fact in vocabularies):
            for fact, literal in _compared_literals(text):
                # An export has marks of its own, which loading has checked.
                if fact in vocabularies and (fact, kind_of(file)) != ("marks", "exports"):
                    what, known = vocabularies[fact]
                    yield from unknown(file, at, what, literal, known)


def platform_by_name(linted: Linted) -> Iterator[Fault]:
    """An expression singles out a platform by `target.name`, and so misses the platforms that are `like` it."""
    for file, at, text in linted.values:
        tests = _compared_literals(text) if isinstance(text, str) and "target.name" in text else ()
        if any(fact == "target.name" for fact, _ in tests):
            message = "compare target.family instead of target.name, or scope it with `platforms`"
            yield Fault(file, at, message, severity="warning")


def _compared_literals(text: str) -> Iterator[tuple[str, str]]:
    """Each fact that is compared with a text, and that text."""
    try:
        tree = parse(text.removeprefix("="))
    except ExpressionError:
        return  # a sentence
    for comparison in (node for node in ast.walk(tree) if isinstance(node, ast.Compare)):
        sides = [comparison.left, *comparison.comparators]
        items = [item for side in sides for item in getattr(side, "elts", [side])]
        literals = [item.value for item in items if isinstance(item, ast.Constant) and isinstance(item.value, str)]
        for side in sides:
            whole = side.value if isinstance(side, ast.Subscript) else side
            fact = dotted_name(whole) or (f".{whole.attr}" if isinstance(whole, ast.Attribute) else "")
            yield from ((fact, literal) for literal in literals)


def missing_limit(linted: Linted) -> Iterator[Fault]:
    """A rule or formula reads a limit that one of its platforms does not define."""
    for operator, rule in linted.rules():
        probed = [it[1:] for _, it in walk([rule.probes.accept, rule.probes.reject]) if _is_computed(it)]
        said = PLACEHOLDER.findall(f"{rule.says} {rule.advice} {rule.effect}")
        for target in linted.targets(operator, rule):
            measured = f"{target.release}/{target.platform}" in rule.hashes
            reads = target.read_by(rule.when, getattr(rule, "test", ""), *said, *(probed if measured else ()))
            for name in (name for name, value in reads.items() if value is None):
                yield fault_of(rule, f"reads {name}, which has no value", target)


def _is_computed(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=")
