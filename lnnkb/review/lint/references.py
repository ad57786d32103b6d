"""Checks that every name in a record refers to something. Loading has checked the names within expressions."""

import ast
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import cache
from typing import Any

from lnnkb.engine.facts import OPEN_ATTRIBUTES, OPEN_SCALES
from lnnkb.engine.rewrites import REWRITES
from lnnkb.graph.folding import VALUES
from lnnkb.graph.model import ITEM_BYTES
from lnnkb.graph.shapes import SHAPES
from lnnkb.records.expression.syntax import ExpressionError, dotted_name, parse
from lnnkb.records.kinds import kind_of
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.operator import Condition
from lnnkb.records.specs import probe_operators
from lnnkb.records.wording import PLACEHOLDER
from lnnkb.repair.functions import EDITS, OPTION_CHOICES
from lnnkb.review.lint.faults import Linted, LintFault, fault_of, unknown, walk

_ENGINE_MARKS = ("derived", "folded", "dead", "refused", OPEN_ATTRIBUTES, OPEN_SCALES)
# The fields whose value, items or keys are names of a kind. Loading has checked the others.
_REFERENCES = {
    "operator": ("*.claims.produces", "platforms.without_runtime.refused"),
    "operator type": ("operators.quantized_as", "repairs.probes.probe.op"),
    "claim": ("*.claims.alternative", "*.conditions.alternative", "*.recipes.alternative"),
    "rule": (
        "diagnostics.signatures.rules",
        "blocks.avoid",
        "layers.layers.limits.rule",
        "discrepancies.discrepancies.rules",
    ),
    "platform": ("*.claims.probes.platforms", "*.conditions.probes.platforms", "operators.example.per_platform"),
    "release": ("*.sources.thinker", "*.since"),
    "Thinker or Linger release": ("discrepancies.release",),
    "dtype": ("*.conditions.dtype",),
    "tool": ("diagnostics.signatures.tools",),
}
# For a kind of record: the lists whose entries must differ in a field, across all its files.
_UNIQUE = {
    "rules": (("conditions", "id"), ("claims", "id")),
    "toolchains": (("linger", "version"),),
    "diagnostics": (("signatures", "id"), ("tools", "name")),
}


def duplicate_id(linted: Linted) -> Iterator[LintFault]:
    """Two operators answer to one type name, or one id names two different things."""
    matrix = linted.matrix
    owners = {name: name for name in matrix.operators}
    for name, operator in matrix.operators.items():
        for index, other in enumerate(operator.names):
            if owners.setdefault(other, name) != name:
                yield LintFault(operator.file, ["names", index], f"{other} is already a name of {owners[other]}")
        for condition in operator.conditions:
            if any(claim.id == condition.id for claim in operator.claims):
                yield fault_of(condition, "is the id of a claim as well")
    for records, key in ((matrix.confusables, "confusable"), (matrix.blocks, "blocks")):
        files: dict[str, str] = {}
        for record in records:
            if (other := files.setdefault(getattr(record, key), record.file)) != record.file:
                yield LintFault(record.file, [key], f"{getattr(record, key)!r} is already defined in {other}")
    first: dict[tuple[str, str], str] = {}
    for file, data in linted.written.items():
        for key, field in _UNIQUE.get(kind_of(file), ()):
            for index, entry in enumerate(data.get(key, ())):
                if (identity := (key, entry.get(field))) in first:
                    yield LintFault(file, [key, index], f"{identity[1]!r} is already defined in {first[identity]}")
                first.setdefault(identity, file)


def unknown_reference(linted: Linted) -> Iterator[LintFault]:
    """A record names an operator, rule, platform, release, dtype or tool that does not exist."""
    known = _names(linted.matrix)
    for file, at, value in linted.values:
        if what := _referent(
            ".".join((kind_of(file), *(step for step in at if isinstance(step, str) and step != "cases")))
        ):
            if isinstance(value, str) and value:
                yield from unknown(file, at, what, value, known[what])
            for key in value if isinstance(value, dict) else ():
                yield from unknown(file, [*at, key], what, key, known[what])
    for operator, rule in linted.rules():
        for probe in (*rule.probes.accepts, *rule.probes.rejects):
            for name in probe_operators(probe, operator.operator):
                yield from unknown(rule.file, [*rule.at, "probes"], "operator type", name, known["operator type"])
    for repair in linted.matrix.repairs:
        for index, pattern in enumerate(linted.written[repair.file]["removes"]):
            if not any(fnmatchcase(rule, pattern) for rule in known["rule"]):
                yield from unknown(repair.file, ["removes", index], "rule", pattern, known["rule"])
    for operator in linted.matrix.operators.values():
        for name in operator.memory.storage:
            inputs = [it.rstrip("?*") for it in operator.inputs]
            yield from unknown(operator.file, ["memory", "storage", name], "input", name, inputs)


def _names(matrix: Matrix) -> dict[str, Collection[str]]:
    claims = {claim.rule for operator in matrix.operators.values() for claim in operator.claims}
    conditions = {rule.rule for operator in matrix.operators.values() for rule in operator.conditions}
    return {
        "operator": matrix.operators,
        "operator type": {*matrix.operators, *matrix.op_types},
        "claim": claims,
        "rule": claims | conditions | {rule.rule for record in matrix.exports for rule in record.conditions},
        "platform": matrix.platforms,
        "release": matrix.releases,
        "Thinker or Linger release": {*matrix.releases, *(release.version for release in matrix.toolchains.linger)},
        "dtype": ITEM_BYTES,
        "tool": {tool.name for record in matrix.diagnostics for tool in record.tools},
    }


@cache
def _referent(field: str) -> str | None:
    return next((what for what, fields in _REFERENCES.items() if any(fnmatchcase(field, it) for it in fields)), None)


def unknown_function(linted: Linted) -> Iterator[LintFault]:
    """A record names a shape, value, rewrite or repair function that lnnkb does not have."""
    for operator in linted.matrix.operators.values():
        yield from unknown(operator.file, ["shape"], "shape function", operator.shape, SHAPES)
        if operator.value:
            yield from unknown(operator.file, ["value"], "value function", operator.value, VALUES)
    for rewrite in linted.matrix.rewrites:
        if function := linted.written[rewrite.file].get("function"):
            yield from unknown(rewrite.file, ["function"], "rewrite function", function, REWRITES)
    slots = [rewrite.rewrite for rewrite in linted.matrix.rewrites]
    for release in linted.matrix.releases.values():
        for slot, function in linted.written[release.file].get("passes", {}).items():
            yield from unknown(release.file, ["passes", slot], "rewrite", slot, slots)
            yield from (
                unknown(release.file, ["passes", slot], "rewrite function", function, [*REWRITES]) if function else ()
            )
    for repair in linted.matrix.repairs:
        yield from unknown(repair.file, ["function"], "repair function", repair.function, {*EDITS, *OPTION_CHOICES})


def unknown_literal(linted: Linted) -> Iterator[LintFault]:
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


def platform_by_name(linted: Linted) -> Iterator[LintFault]:
    """An expression singles out a platform by `target.name`, and so misses the platforms that are `like` it."""
    for file, at, text in linted.values:
        tests = _compared_literals(text) if isinstance(text, str) and "target.name" in text else ()
        if any(fact == "target.name" for fact, _ in tests):
            message = "compare target.family instead of target.name, or scope it with `platforms`"
            yield LintFault(file, at, message, severity="warning")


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


def missing_limit(linted: Linted) -> Iterator[LintFault]:
    """A rule or formula reads a limit that one of its platforms does not define."""
    for operator, rule in linted.rules():
        probed = [it[1:] for _, it in walk([rule.probes.accepts, rule.probes.rejects]) if _is_computed(it)]
        probed = [text for text in probed if not _syntax_error(text)]
        said = PLACEHOLDER.findall(f"{rule.says} {rule.advice} {rule.effect}")
        for target in linted.targets(operator, rule):
            measured = rule.is_probed_on(target.release, target.platform)
            reads = target.read_by(
                rule.when, rule.test if isinstance(rule, Condition) else "", *said, *(probed if measured else ())
            )
            for name in (name for name, value in reads.items() if value is None):
                yield fault_of(rule, f"reads {name}, which has no value", target)


def probe_expression(linted: Linted) -> Iterator[LintFault]:
    """A probe or an example computes a value with something that is not an expression."""
    for file, at, value in linted.values:
        # A probe's range of releases may begin with `==`.
        in_probe = {"probe", "probes", "example"} & {*at[:-1]} and at[-1] != "thinker"
        if in_probe and _is_computed(value) and (error := _syntax_error(value[1:])):
            yield LintFault(file, at, error)


def _syntax_error(text: str) -> str | None:
    try:
        parse(text)
    except ExpressionError as error:
        return str(error)
    return None


def _is_computed(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("=")
