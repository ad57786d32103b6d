"""One rule on a page: what it says on each platform, what to do about it, and how we know."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from generators.catalog import Catalog, R, by_id, level_label, path_label
from generators.guards import guard_words
from generators.markup import blocks, bullets, callout, code, fenced, heading, labelled, lines, small, table, text
from generators.releases import inline_by_release
from lnnkb.inspection import LEVELS, Target, at_least, evidence_note

if TYPE_CHECKING:
    from lnnkb.records.models.operator import Claim, Condition, Proof, Rule


def claim_section(catalog: Catalog, variants: Sequence[Claim], proofs: Sequence[Proof]) -> str:
    def statement(claim: Claim, target: Target) -> str:
        produces = ", ".join(map(catalog.operator_link, claim.produces))
        parts = (
            text(target.wording.fill(f"{claim.says} {claim.pattern} {claim.effect}")),
            produces and f"It becomes {produces}, whose conditions then apply.",
            f"Taken {guard_words(catalog, claim.when)}." if claim.when and not claim.says else "",
        )
        return " ".join(filter(None, parts))

    first = variants[0]
    paths = " ".join(dict.fromkeys(path_label(claim.path) for claim in variants))
    return blocks(
        heading(3, first.id, first.id),
        f"{paths} {small(code(first.rule))}",
        _per_scope(catalog, variants, statement),
        _advice(catalog, variants),
        labelled("`lnnkb fix` can try", catalog.repair_links(first.rule)),
        callout(
            "evidence",
            "Evidence",
            _evidence_table(catalog, variants, proofs),
            labelled("Taken when", "; ".join(dict.fromkeys(code(claim.when) for claim in variants if claim.when))),
            _rerun(catalog, [*variants, *proofs], first.rule),
            folded=True,
        ),
        callout(
            "evidence",
            f"Graphs run on the simulator of Thinker {catalog.release} ({len(proofs)})",
            _proofs(catalog, proofs),
            folded=True,
        ),
    )


def condition_section(catalog: Catalog, variants: Sequence[Condition]) -> str:
    def statement(condition: Condition, target: Target) -> str:
        guard = text(condition.where) or guard_words(catalog, condition.when)
        parts = (
            guard and f"<em>{guard[0].upper()}{guard[1:]}:</em>",
            text(target.wording.fill(condition.says)),
            text(target.wording.fill(condition.effect)),
            "Beyond this nothing was measured, so the answer is unknown." * (condition.violation == "unknown"),
            "This may be a fault of the x86 simulator alone." * condition.simulator_only,
        )
        return " ".join(filter(None, parts))

    first = variants[0]
    stages = ", ".join(dict.fromkeys(condition.stage for condition in variants))
    tests = (f"when {code(it.when)}: " * bool(it.when) + code(it.test) for it in variants)
    return blocks(
        heading(3, first.id, first.id),
        small(f"{code(first.rule)} · stage: {stages}"),
        _per_scope(catalog, variants, statement),
        _advice(catalog, variants),
        labelled("`lnnkb fix` can try", catalog.repair_links(first.rule)),
        callout(
            "evidence",
            f"Evidence: {inline_by_release(catalog, lambda on: _levels(on, variants))}",
            _evidence_table(catalog, variants),
            labelled("Test", "; ".join(dict.fromkeys(tests))),
            _rerun(catalog, variants, first.rule),
            folded=True,
        ),
    )


def scopes(catalog: Catalog, targets: Sequence[Target]) -> str:
    """Such as "arcs, venusa (Thinker 3.0.4)"."""
    releases: dict[str, list[str]] = defaultdict(list)
    for target in targets:
        releases[target.platform.platform].append(target.release.version)
    platforms: dict[str, list[str]] = defaultdict(list)
    for name in filter(releases.__contains__, catalog.platforms):
        platforms[catalog.releases_note(releases[name])].append(name)
    return "; ".join(f"**{', '.join(names)}**" + (note and f" ({note})") for note, names in platforms.items())


def _per_scope(catalog: Catalog, variants: Sequence[R], statement: Callable[[R, Target], str]) -> str:
    places: dict[str, list[Target]] = defaultdict(list)
    for rule in variants:
        for target in catalog.targets(rule):
            places[statement(rule, target)].append(target)
    items = [scopes(catalog, targets) + (sentence and f" · {sentence}") for sentence, targets in places.items()]
    return bullets(items) if len(items) > 1 else "".join(items) or "It applies on no recorded platform."


def _advice(catalog: Catalog, variants: Sequence[Rule]) -> str:
    pairs = [(rule, target) for rule in variants for target in catalog.targets(rule)]
    pieces = dict.fromkeys(text(target.wording.fill(rule.advice)) for rule, target in pairs if rule.advice)
    leads = ", ".join(map(catalog.rule_link, dict.fromkeys(rule.alternative for rule, _ in pairs if rule.alternative)))
    advice = labelled("What to do", "".join(pieces)) if len(pieces) < 2 else blocks("**What to do:**", bullets(pieces))
    return blocks(advice, labelled("Alternative", leads))


def _levels(catalog: Catalog, variants: Sequence[Rule]) -> str:
    targets = list(map(catalog.target, catalog.platforms))
    levels = {target.level(rule) for rule in variants for target in targets if target.covers(rule)}
    return ", ".join(sorted(levels, key=LEVELS.index, reverse=True)) or "the rule is one of other releases"


def _evidence_table(catalog: Catalog, variants: Sequence[Rule], proofs: Sequence[Proof] = ()) -> str:
    rows: dict[tuple[str, str], list[Target]] = defaultdict(list)
    said: dict[tuple[str, str], str] = {}
    for rule in variants:
        for target in catalog.targets(rule):
            level = target.level(rule)
            note = text(
                evidence_note(rule, target).replace(f" {target.release.version}", "").replace(" of Thinker", "")
            )
            if (count := sum(at_least(target.level(proof), "ran") for proof in proofs)) and at_least(level, "ran"):
                verb = "matches the reference on" if level == "matched" else "runs"
                note += f"; the x86 simulator {verb} {count} graph{'s' * (count > 1)}"
            rejection = catalog.rejection(rule, target) if target.release.version == _newest(catalog, rule) else None
            seen = small(code(str(rejection))) if rejection else ""
            rows[level_label(level), note].append(target)
            said[level_label(level), note] = said.get((level_label(level), note)) or seen
    return table(
        ("Where", "Level", "How we know"),
        ((scopes(catalog, it), row[0], lines(row[1], said[row])) for row, it in rows.items()),
    )


def _newest(catalog: Catalog, rule: Rule) -> str | None:
    return next((release for release in reversed(catalog.matrix.measured_releases) if release in rule.releases), None)


def _proofs(catalog: Catalog, proofs: Sequence[Proof]) -> str:
    platforms = [name for name in catalog.platforms if any(name in proof.platforms for proof in proofs)]

    def rows() -> Iterator[list[str]]:
        for name, variants in by_id(proofs).items():
            cells = [
                " ".join(level_label(target.level(it)) for it in variants if target.covers(it))
                for target in map(catalog.target, platforms)
            ]
            yield [lines(code(name), small(text(variants[0].says))), *cells]

    return table(("Proof", *platforms), rows())


def _rerun(catalog: Catalog, rules: Sequence[Rule], pattern: str) -> str:
    command = rerun_command(catalog, rules, pattern)
    return command and fenced(command, "sh")


def rerun_command(catalog: Catalog, rules: Sequence[Rule], pattern: str) -> str:
    measurable = [
        (rule, name) for name in catalog.platforms for rule in rules if rule.is_probed_on(catalog.release, name)
    ]
    simulated = dict.fromkeys(
        name for rule, name in measurable if rule.stage != "pack" and not catalog.matrix.platforms[name].without_runtime
    )
    simulators = "".join(f" --simulator {name}=DIR" for name in simulated)
    return f"lnnkb verify {pattern} --check{simulators}" if measurable else ""
