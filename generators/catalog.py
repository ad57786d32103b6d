"""The matrix as every page sees it: one release in front, the platforms in one order, links to rules."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from generators.answers import Answers, all_answers
from generators.languages import chinese
from generators.markup import code, lines, link, small, text
from lnnkb import Matrix, UsageError
from lnnkb.inspection import (
    Ledger,
    QueryReport,
    Target,
    TriedCall,
    answer_words,
    docs_for,
    fate_words,
    operator_page,
    spellings,
    translator,
)

if TYPE_CHECKING:
    from lnnkb.records.models.base import Scope
    from lnnkb.records.models.evidence import Observation
    from lnnkb.records.models.operator import Claim, Condition, Operator, Rule

R = TypeVar("R", bound="Rule")
REPAIRS = "reference/repairs.md"
PATH_SIGNS = {"end-to-end": "●", "decomposition": "◆", "fusion-only": "◐", "definition-only": "✕"}
"""Best first."""
_PROVEN = {
    "matched": "runs, right values",
    "packed": "packs",
    "source": "read, not run",
    "none": "not measured",
}
_SHORT = {"packed": "packs; running unproven", "ran": "runs; values unproven"}


class Catalog:
    def __init__(self, matrix: Matrix, releases: Sequence[str] = ()) -> None:
        """`releases` are those that a reader can choose; by default, all."""
        self.matrix = matrix
        self.releases = [name for name in matrix.releases if name in (releases or matrix.releases)]
        self.release = matrix.default_release
        self.platforms = sorted(matrix.platforms, key=lambda name: bool(matrix.platforms[name].without_runtime))
        self.running = [name for name in self.platforms if not matrix.platforms[name].without_runtime]
        self._targets = {
            (release, name): Target(matrix, name, release) for release in matrix.releases for name in self.platforms
        }
        self.language = "en"
        # All views share what follows.
        self._views = {(self.release, self.language): self}
        self._answers: dict[tuple[str, str], Answers] = {}
        self._groups: dict[str, list[str]] = {}
        self._ledger = Ledger(matrix)
        self._rule_targets: dict[str, str] = {}

    def at(self, release: str) -> Catalog:
        """The same, with another release in front."""
        return self._view(release, self.language)

    def speaking(self, language: str) -> Catalog:
        return self._view(self.release, language)

    def _view(self, release: str, language: str) -> Catalog:
        if (release, language) not in self._views:
            other = self._views[release, language] = copy.copy(self)
            other.release, other.language = release, language
        return self._views[release, language]

    def say(self, template: str, /, **values: object) -> str:
        """A page's own words, in its language."""
        if self.language != "en" and template not in chinese()["pages"]:
            raise UsageError(f"generators/zh.json has no translation of {template!r}")
        words: str = template if self.language == "en" else chinese()["pages"][template]
        return words.format(**values)

    def translated(self, sentences: str) -> str:
        """Words of the records or of lnnkb. Those without a translation stay English."""
        return translator(self.language)(sentences)

    def told(self, sentences: str) -> str:
        """The same as Markdown."""
        words = text(self.translated(sentences))
        return f'<span lang="en">{words}</span>' if self.language != "en" and _is_english(words) else words

    def answers(self, platform: str) -> Answers:
        if not self._answers:
            self._answers |= all_answers(self.matrix, self.running, self.releases)
        return self._answers[platform, self.release]

    def answer(self, name: str, platform: str) -> QueryReport:
        return self.answers(platform).reports[name]

    @property
    def spelling_groups(self) -> list[list[str]]:
        """The spellings of a layer that have the same answer on every chip and release share a row and a page."""
        return [names for name in spellings(self.matrix) if (names := self._group(name))[0] == name]

    def first_spelling(self, name: str) -> str:
        return self._group(name)[0]

    def _group(self, name: str) -> list[str]:
        if name not in self._groups:
            alike: dict[object, list[str]] = defaultdict(list)
            views = [self.at(release) for release in self.releases]
            for other in spellings(self.matrix)[name].layer.names:
                alike[tuple(_gist(on.answer(other, chip)) for on in views for chip in self.running)].append(other)
            self._groups |= {other: names for names in alike.values() for other in names}
        return self._groups[name]

    @property
    def chip_headings(self) -> list[str]:
        return [lines(name, small(text(", ".join(self.matrix.platforms[name].chips[:1])))) for name in self.running]

    def layer_file(self, name: str) -> str:
        return f"layers/{self.first_spelling(name)}.md"

    def layer_link(self, name: str) -> str:
        return link(text(name), self.layer_file(name))

    def target(self, platform: str, release: str | None = None) -> Target:
        return self._targets[release or self.release, platform]

    def targets(self, scope: Scope) -> Iterator[Target]:
        return (target for target in self._targets.values() if target.covers(scope))

    @cached_property
    def operators(self) -> list[Operator]:
        """The real ones: those that have a path somewhere, then the others, each by name."""
        real = [it for name, it in self.matrix.op_types.items() if name == it.operator]
        return sorted(real, key=lambda it: (self.best_path(it), it.operator.lower()))

    def best_path(self, operator: Operator) -> int:
        paths = [claim.path for claim in operator.claims if self.release in claim.releases and claim.platforms]
        return min((list(PATH_SIGNS).index(str(path)) for path in paths), default=len(PATH_SIGNS))

    def claims(self, operator: Operator, platform: str, release: str | None = None) -> list[Claim]:
        """The operator's best path comes first; of two of one kind, the more general."""
        covered = filter(self.target(platform, release).covers, operator.claims)
        return sorted(covered, key=lambda claim: (list(PATH_SIGNS).index(str(claim.path)), bool(claim.when)))

    def rejection(self, rule: Rule, target: Target) -> Observation | None:
        """What the toolchain did with the rule's first rejecting probe."""
        return self._ledger.rejection(rule, target.release.version, target.platform.platform)

    def operator_file(self, name: str) -> str:
        return source_of(operator_page(self.matrix, name))

    def operator_link(self, name: str) -> str:
        record = self.matrix.op_types.get(name) or self.matrix.operators.get(name)
        return link(text(name), self.operator_file(record.operator)) if record else text(name)

    def rule_target(self, rule: str) -> str:
        """The place that lnnkb itself gives for the rule, as a Markdown file and an anchor."""
        if rule not in self._rule_targets:
            self._rule_targets[rule] = next(map(source_of, docs_for(self.matrix, rule)), "")
        return self._rule_targets[rule]

    def rule_link(self, rule: str, label: str = "") -> str:
        target = self.rule_target(rule)
        return link(label or code(rule), target) if target else label or code(rule)

    def repair_links(self, rule: str) -> str:
        repairs = (it.repair for it in self.matrix.repairs if rule in it.removes)
        return ", ".join(link(name, f"{REPAIRS}#{name}") for name in repairs)

    def span(self, releases: Iterable[str]) -> str:
        """Such as "3.0.4 to 3.0.5, 3.0.7, since 3.0.9". Empty for all."""
        chosen, known = set(releases), self.releases
        runs = [list(run) for inside, run in groupby(known, chosen.__contains__) if inside]

        def words(run: list[str]) -> str:
            if len(run) == 1:
                return run[0]
            return self.say(
                "since {first}" if run[-1] == known[-1] else "{first} to {last}", first=run[0], last=run[-1]
            )

        return "" if runs == [known] else ", ".join(map(words, runs))

    def releases_note(self, releases: Iterable[str]) -> str:
        span = self.span(releases)
        return span and f"Thinker {span}"


def source_of(path: str) -> str:
    """The Markdown file, with any anchor, behind a path within the site."""
    page, sign, anchor = path.partition("#")
    return f"{page.rstrip('/')}.md{sign}{anchor}"


def by_id(rules: Iterable[R]) -> dict[str, list[R]]:
    """The variants of each rule."""
    variants: dict[str, list[R]] = defaultdict(list)
    for rule in rules:
        variants[rule.id].append(rule)
    return variants


def is_defect(condition: Condition) -> bool:
    """A fault that was seen after packing, as opposed to the edge of what was measured."""
    return condition.stage in ("run", "numerics") and condition.violation == "fails"


def _gist(report: QueryReport) -> object:
    uses = tuple((fate_words(use), use.adaptation, *(defect.says for defect in use.defects)) for use in report.uses)
    return answer_words(report), uses


def _is_english(words: str) -> bool:
    return words.isascii() and " " in words and any(map(str.isalpha, words))


def path_label(path: object, catalog: Catalog | None = None) -> str:
    words = catalog.translated(str(path)) if catalog else path
    return f'<span class="path {path}">{PATH_SIGNS[str(path)]}&nbsp;{words}</span>'


def answer_label(catalog: Catalog, report: QueryReport) -> str:
    words = answer_words(report)
    fate = "works" if words.startswith("yes") else {"after-fix": "after-fix", "no": "fails"}.get(str(report.answer))
    return f'<span class="fate {fate or "unknown"}">{catalog.translated(words).replace("`", "")}</span>'


def fate_label(catalog: Catalog, use: TriedCall) -> str:
    return f'<span class="fate {use.fate}">{catalog.translated(fate_words(use))}</span>'


def level_label(level: str) -> str:
    return f'<span class="level {level}">{level}</span>'


def reach(claim: Claim, target: Target) -> str:
    """The furthest proven stage, in words."""
    level = target.level(claim)
    if claim.path == "definition-only" and level in ("packed", "ran", "matched", "source"):
        return f"stops at {claim.stage}" + (" (read)" if level == "source" else "")
    if claim.path != "fusion-only" and level in _SHORT:
        return _SHORT[level]
    return _PROVEN.get(level, f"evidence {level}")
