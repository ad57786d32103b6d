"""Which kind of question was asked: a call, a bare name, or a node with some of its attributes and tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from lnnkb.calls.names import layer_named, op_types_named, spellings
from lnnkb.calls.signatures import needed_arguments
from lnnkb.engine.families import family_named
from lnnkb.engine.references import note_page, notes_on, offline
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import sentence, sightings_on
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.queries.answers import QueryReport
from lnnkb.queries.call import as_query_report, query_call
from lnnkb.queries.family import family_overview
from lnnkb.queries.judging import CallJudge, JudgedCall
from lnnkb.queries.node import query_operator
from lnnkb.queries.overview import example_for, layer_overview, operator_limits, operator_overview
from lnnkb.queries.syntax import is_call
from lnnkb.queries.written import is_shape, parse_shape


class Adviser:
    """Answers questions about one chip. It remembers the calls that it has judged, so keep it for many questions."""

    def __init__(self, settings: Settings, platform: str) -> None:
        self.settings = replace(settings, platform=platform)
        self.target = self.settings.target(str(self.settings.platform))
        self._nodes: dict[str, QueryReport] = {}

    def ask(
        self, question: str, attributes: Mapping[str, Any] = {}, inputs: Sequence[str | Sequence[int]] = ()
    ) -> QueryReport:
        """`inputs` are shapes such as `1,16,32,32` for a call, and tensors such as `int8[1,16,32,32]` for a node."""
        written = [given if isinstance(given, str) else ",".join(map(str, given)) for given in inputs]
        report = self._answer(question.strip(), attributes, written)
        report.chip = self.target.platform.title
        if report.answer:
            _point_to_look_alikes(report, question.strip(), self.settings)
            report.notes += _reports_from_chips(question.strip(), self.target)
        if not (report.uses or report.family):
            report.example = example_for(report.nodes[0].op_type, self.target)
        return report

    def layers(self) -> list[QueryReport]:
        """The answer for each layer under its first name, without what to write instead."""
        known = spellings(self.target.matrix).values()
        return [layer_overview(it, self._judge, instead=False) for it in known if it.name == it.layer.names[0]]

    def judged(self, call: str, shapes: Sequence[Sequence[int]]) -> JudgedCall:
        """One call's verdict, without the search for what to write instead. The result must not be changed."""
        return self._judge.remembered(call, [tuple(dims) for dims in shapes])

    @cached_property
    def _judge(self) -> CallJudge:
        return CallJudge(self.settings, self.target)

    def _answer(self, question: str, attributes: Mapping[str, Any], written: list[str]) -> QueryReport:
        matrix, name = self.target.matrix, question.removesuffix("()")
        spelling = None if is_call(name) else layer_named(matrix, name)
        is_recorded = spelling or is_call(name) or op_types_named(matrix, name)
        if not is_recorded and (family := family_named(matrix, name)):
            return family_overview(name, family, self.settings)
        sized = bool(written) and not attributes and all(map(is_shape, written))
        if spelling and sized and not needed_arguments(spelling):
            return query_call(spelling.call(""), list(map(parse_shape, written)), self._judge)
        # Empty brackets are otherwise only a way to write the name.
        if is_call(name) or (sized and name != question and not spelling):
            if attributes:
                raise UsageError("--attr describes a node; write a call's arguments between its brackets")
            if not spellings(matrix):
                raise UsageError("the matrix has no layers/, which a call needs")
            return query_call(question, list(map(parse_shape, written)), self._judge)
        if (attributes or written) and not (spelling and sized):
            report = as_query_report(query_operator(name, self.settings, attributes, written))
            report.limits = operator_limits(report.nodes[0].op_type, self.settings, self.target)
            return report
        if not spelling:
            return operator_overview(name, self.settings, self.target)
        report = layer_overview(spelling, self._judge)
        report.notes += ["A verdict on this input needs the layer's arguments too."] if sized else []
        for op_type in op_types_named(matrix, name)[:1]:
            if op_type not in self._nodes:
                self._nodes[op_type] = operator_overview(op_type, self.settings, self.target)
            node = self._nodes[op_type]
            report.nodes = [replace(result, name=name, verdict=report.verdict) for result in node.nodes]
            report.depends_on = list(node.depends_on) if report.verdict == "unknown" else []
        return report


def _point_to_look_alikes(report: QueryReport, name: str, settings: Settings) -> None:
    """The answer to a bare name shows no finding's links, so a note gives them."""
    names = (name, *op_types_named(settings.matrix, name)[:1])
    pages = offline(sorted({note_page(note) for other in names for note in notes_on(settings.matrix, other)}))
    if pages and not any(pages in note for note in report.notes):
        report.notes.append(f"For operators that look like this one, see: {pages}")


def _reports_from_chips(name: str, target: Target) -> list[str]:
    operators = {target.operator(op_type).name for op_type in op_types_named(target.matrix, name)}
    return [sentence(sighting) for sighting in sightings_on(target) if operators & {*sighting.pattern}]


def platforms_asked(settings: Settings, names: Sequence[str]) -> list[str]:
    """With none, or with `all`, every platform that can run a model."""
    matrix = settings.matrix
    given = [part.strip() for name in names or [settings.platform or "all"] for part in name.split(",")]
    running = [name for name, platform in matrix.platforms.items() if not platform.without_runtime]
    meant = (running if name.lower() == "all" else [matrix.platform(name).platform] for name in given)
    return list(dict.fromkeys(name for group in meant for name in group))
