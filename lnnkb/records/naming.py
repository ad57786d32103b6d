"""An operator's own names: its `let` definitions, its `plans`, and the fields of those plans."""

from collections.abc import Callable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from types import MappingProxyType
from typing import NamedTuple

from lnnkb.records.expression.syntax import ExpressionError, operands
from lnnkb.records.expression.typecheck import Names, plan_fields
from lnnkb.records.expression.vocabulary import Type
from lnnkb.records.models.base import Case, Formula
from lnnkb.records.models.operator import Operator, RuntimeRecord
from lnnkb.records.problems import Location

_Fault = Callable[[str, Location, str], None]


class OwnName(NamedTuple):
    name: str
    formula: Formula
    kind: Type
    file: str
    at: Location
    fields: Names = MappingProxyType({})


def own_names(
    records: Sequence[Operator | RuntimeRecord], taken: Names, replaces: Callable[[str], bool], fault: _Fault
) -> list[OwnName]:
    """Each after those that it reads. A field is defined as `plan.field`, so that all else treats it as a `let`.

    In a file that `replaces` a bundled one, a `let` counts over any other definition of its name.
    """
    found: dict[str, OwnName] = {}
    written = [own for record in records for own in _written(record, fault)]
    replacing = {own.name: own for own in written if own.at[0] == "let" and replaces(own.file)}
    for own in written:
        if replacing.get(own.name, own) is not own:
            continue
        if own.name in taken or own.name in found:
            fault(own.file, own.at, f"the name {own.name!r} is already in use")
        else:
            found[own.name] = own
    reads = {name: [read for read in _reads(own.formula) if read in found] for name, own in found.items()}
    try:
        return [found[name] for name in TopologicalSorter(reads).static_order()]
    except CycleError as error:
        circle = error.args[1][::-1]
        fault(found[circle[0]].file, found[circle[0]].at, f"these read one another in a circle: {', '.join(circle)}")
        return list(found.values())


def _written(record: Operator | RuntimeRecord, fault: _Fault) -> Iterator[OwnName]:
    for name, formula in record.let.items():
        yield OwnName(name, formula, "any", record.file, ("let", name))
    for name, formula in record.plans.items():
        at = ("plans", name)
        try:
            fields, *others = [plan_fields(case.value) for case in formula] or [{}]
            if any(other != fields for other in others):
                raise ExpressionError("all cases of a plan must give the same fields")
        except ExpressionError as error:
            fault(record.file, at, str(error))
            continue
        yield OwnName(name, formula, "plan", record.file, at, fields)
        for field, kind in fields.items():
            yield OwnName(field, [Case(value=f"{name}.{field}")], kind, record.file, at)


def _reads(formula: Formula) -> Iterator[str]:
    for text in (text for case in formula for text in (case.when, case.value) if text):
        try:
            yield from (operand.partition(".")[0] for operand in operands(text))
        except ExpressionError:
            continue  # reported when the formula is checked
