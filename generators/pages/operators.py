"""A page for each operator."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from onnx import defs

from generators.catalog import PATH_SIGNS, Catalog, by_id, is_defect, path_label, reach, source_of
from generators.limits import APPLIES, limit_cell, subject
from generators.markup import (
    blocks,
    bullets,
    callout,
    code,
    codes,
    heading,
    labelled,
    lines,
    link,
    page,
    section,
    small,
    styled,
    table,
    text,
)
from generators.releases import block_by_release, chosen_release, section_by_release
from generators.rules import claim_section, condition_section, scopes
from generators.sightings import reports_on
from lnnkb.inspection import MEASURES, measured_range, note_page, notes_on, show, spellings

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition, Operator, Proof

_FIGURE = re.compile(r"[\d≤≥]")
_MOST_UNFOLDED = 1


def pages(catalog: Catalog) -> Iterator[tuple[str, str]]:
    general = [it for name, it in catalog.matrix.operators.items() if name not in catalog.matrix.op_types]
    yield _index(catalog, general)
    for operator in (*general, *sorted(catalog.operators, key=lambda it: it.operator.lower())):
        yield _operator(catalog, operator)


def _index(catalog: Catalog, general: list[Operator]) -> tuple[str, str]:
    def listing(operators: list[Operator]) -> str:
        return table(
            ("Name", "What it is"), ((catalog.operator_link(it.operator), text(it.summary)) for it in operators)
        )

    ranked = [(catalog.best_path(it), it) for it in catalog.operators]
    return page(
        "operators/index.md",
        heading(1, "Operators"),
        f"Each page gives an operator's paths, conditions, known defects and evidence. The grouping here is that of "
        f"Thinker {catalog.release}. To find an operator by another of its names, "
        f"use {link('the matrix', 'matrix/index.md')}.",
        section(2, "Rules for every model", listing(general)),
        section(2, "With a path on some platform", listing([it for rank, it in ranked if rank < 2])),
        section(2, "Only where the packer folds them", listing([it for rank, it in ranked if rank == 2])),
        section(2, "Without a path", listing([it for rank, it in ranked if rank > 2])),
    )


def _operator(catalog: Catalog, operator: Operator) -> tuple[str, str]:
    claims, conditions = _claims(catalog, operator), by_id(operator.conditions)
    packing = {name: it for name, it in conditions.items() if it[0].stage in ("export", "pack")}
    defects = {name: it for name, it in conditions.items() if name not in packing and any(map(is_defect, it))}
    unmeasured = {name: it for name, it in conditions.items() if name not in packing | defects}
    notes = notes_on(catalog.matrix, operator.operator)
    is_real = operator.operator in catalog.matrix.op_types
    return page(
        catalog.operator_file(operator.operator),
        heading(1, operator.operator),
        text(operator.summary),
        _layers(catalog, operator),
        _names(catalog, operator) if is_real else "",
        reports_on(catalog, [operator.operator]),
        callout("tip", "Easily confused", bullets(link(text(it.title), source_of(note_page(it))) for it in notes)),
        section(
            2,
            "At a glance",
            block_by_release(
                catalog, lambda on: blocks(_claims_table(on, operator), _figures(on, operator, conditions))
            ),
            lead=f"With Thinker {chosen_release(catalog)}. Each name leads to the rule and its "
            f"{link('evidence', 'concepts/supported.md#evidence-levels')}.",
        ),
        section_by_release(
            catalog,
            2,
            "Measured sizes",
            lambda on: _range_table(on, operator) if operator.ranges else "",
            lead="These are the largest sizes, in values, at which the simulator was seen to work. For a larger node, "
            f"`run` and `numerics` are {link('unknown', 'concepts/supported.md#measured-sizes')}.",
        ),
        _folded(
            "Paths", [claim_section(catalog, variants, _proofs(operator, name)) for name, variants in claims.items()]
        ),
        _folded("Conditions for packing", [condition_section(catalog, variants) for variants in packing.values()]),
        _folded(
            "Known defects",
            [condition_section(catalog, variants) for variants in defects.values()],
            "A model that breaks one of these still packs. It then fails to run, or computes wrong values.",
        ),
        _folded("Not measured", [condition_section(catalog, variants) for variants in unmeasured.values()]),
        section(
            2,
            "For those who edit the record",
            callout("evidence", "Inputs and attributes", _signature(operator) if is_real else "", folded=True),
            callout("evidence", "Formulas", _definitions(catalog, operator), folded=True),
        ),
        _sources(catalog, operator),
        boost=1 if catalog.best_path(operator) < 2 else 0.5,
    )


def _folded(title: str, rules: list[str], lead: str = "") -> str:
    """A link to one of the rules opens the fold."""
    count = f"{len(rules)} rule{'s' * (len(rules) > 1)}"
    return section(2, title, callout("rules", count, *rules, folded=len(rules) > _MOST_UNFOLDED), lead=lead)


def _proofs(operator: Operator, claim: str) -> list[Proof]:
    """Less the recipes, which have pages of their own."""
    return [proof for proof in operator.proofs if proof.claim == claim and proof.file.startswith("runtime/")]


def _layers(catalog: Catalog, operator: Operator) -> str:
    known = spellings(catalog.matrix)
    firsts = dict.fromkeys(catalog.first_spelling(name) for name in operator.origin.torch if name in known)
    links = ", ".join(map(catalog.layer_link, firsts))
    return links and f"This is the packer's side. For whether your PyTorch layer deploys, see {links}."


def _claims(catalog: Catalog, operator: Operator) -> dict[str, list[Claim]]:
    """Those of the release in front come first, and among them the best path."""
    kinds = list(PATH_SIGNS)
    return by_id(
        sorted(operator.claims, key=lambda it: (catalog.release not in it.releases, kinds.index(str(it.path))))
    )


def _names(catalog: Catalog, operator: Operator) -> str:
    name = operator.operator
    replaced = [it for other in operator.quantized_as for it in catalog.matrix.op_types[other].names]
    known = any(claim.use != "unregistered" for claim in operator.claims if catalog.release in claim.releases)
    row = (
        operator.origin.torch,
        operator.origin.onnx or [name] * defs.has(name),
        operator.names or replaced or [name] * bool(operator.origin.torch),
        [name] * known,
    )
    return table(("PyTorch", "ONNX", "Linger", "Thinker"), [[codes(names) for names in row]])


def _claims_table(catalog: Catalog, operator: Operator) -> str:
    def rows() -> Iterator[list[str]]:
        for variants in _claims(catalog, operator).values():
            targets = [catalog.target(platform) for platform in catalog.running]
            if current := [claim for claim in variants if any(target.covers(claim) for target in targets)]:
                cells = [next((reach(it, target) for it in current if target.covers(it)), "") for target in targets]
                yield [lines(catalog.rule_link(current[0].rule, current[0].id), path_label(current[0].path)), *cells]

    return styled("chips", table(("Path", *catalog.chip_headings), rows()))


def _figures(catalog: Catalog, operator: Operator, conditions: dict[str, list[Condition]]) -> str:
    """The conditions on sizes and attributes that come down to a figure."""

    def rows() -> Iterator[tuple[str, ...]]:
        for name, variants in conditions.items():
            cells = [limit_cell(operator, variants, catalog.target(platform)) for platform in catalog.running]
            if any(map(_FIGURE.match, cells)) and not any(APPLIES in cell for cell in cells):
                yield lines(catalog.rule_link(variants[0].rule, name), small(subject(catalog, variants))), *cells

    return styled("chips", table(("Limit", *catalog.chip_headings), rows()))


def _range_table(catalog: Catalog, operator: Operator) -> str:
    targets = [catalog.target(platform) for platform in catalog.running]
    ranges = [measured_range(operator.operator, target) or (0,) * len(MEASURES) for target in targets]
    rows = (
        [text(measure.capitalize()), *(f"{size:,}" if size else "" for size in sizes)]
        for measure, *sizes in zip(MEASURES, *ranges, strict=True)
        if any(sizes)
    )
    return styled("chips", table(("Size of", *catalog.chip_headings), rows)) if any(map(any, ranges)) else ""


def _signature(operator: Operator) -> str:
    kinds = {"?": " (optional)", "*": " (a list)"}
    inputs = ", ".join(code(name.rstrip("?*")) + kinds.get(name[-1], "") for name in operator.inputs)
    used = {*operator.example.attributes, *(it.attribute for it in operator.conditions)}
    rows = (
        (codes((name, *it.aliases)), it.type, "" if it.default is None else code(show(it.default)), text(it.means))
        for name, it in operator.attributes.items()
        if name in used or it.default is not None
    )
    attributes = table(("Attribute", "Type", "Default", "Meaning"), rows)
    return f"{labelled('Inputs', inputs)}\n\n{attributes}" if attributes else ""


def _definitions(catalog: Catalog, operator: Operator) -> str:
    def rows() -> Iterator[tuple[str, str]]:
        for name, cases in operator.let.items():
            parts = []
            for case in cases:
                targets = list(catalog.targets(case))
                everywhere = len(targets) == len(catalog.platforms) * len(catalog.matrix.releases)
                scope = ("" if everywhere else scopes(catalog, targets), case.when and f"when {code(case.when)}")
                parts.append(f"{' '.join(filter(None, scope))}: " * any(scope) + code(case.value))
            yield code(name), lines(*parts)

    return styled("formulas", table(("Name", "Value"), rows()))


def _sources(catalog: Catalog, operator: Operator) -> str:
    files = dict.fromkeys(f"matrix/{file}" for file in (operator.file, *(it.file for it in operator.conditions)))
    read = ", ".join(
        f"{code(it.file)} ({text(it.thinker)} at {code(catalog.matrix.releases[it.thinker].commit[:8])})"
        for it in operator.sources
        if it.thinker in catalog.matrix.releases
    )
    return small(f"Recorded in {codes(files)}." + (read and f" Read from Thinker's {read}."))
