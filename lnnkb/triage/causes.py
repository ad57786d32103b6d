"""From logs, and the model if there is one, to ranked causes."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lnnkb.engine.report import FORMAT_VERSION, Finding, as_json
from lnnkb.engine.settings import Settings
from lnnkb.engine.steps import next_step
from lnnkb.records.terms import STAGES, Stage
from lnnkb.triage.locate import Location, Subject
from lnnkb.triage.logs import Log
from lnnkb.triage.reading import LogReader, Match, Reading, status_meaning

Outcome = Literal["ok", "failed", "unrecognised", "no-evidence"]
EXIT_STATUS: dict[Outcome, int] = {"ok": 0, "failed": 1, "unrecognised": 3, "no-evidence": 3}
# A message that more rules than this share points to none of them.
_MOST_RULES = 6
_TAKES_OPTIONS = ("lnnkb check", "lnnkb fix", "lnnkb gate", "lnnkb bundle", "tpacker")


@dataclass
class Diagnostic:
    text: str
    log: str
    line: int | None
    tool: str | None
    stage: Stage | None
    signature: str
    means: str
    rules: list[str]
    finding: str = ""
    """What the check says of the node."""
    advice: str = ""


@dataclass
class Hypothesis:
    cause: str
    reason: str
    next: str
    node: str | None = None
    op_type: str | None = None
    affects: list[str] = field(default_factory=list)
    rule: str | None = None


@dataclass
class Triage:
    outcome: Outcome
    diagnostic: Diagnostic | None = None
    hypotheses: list[Hypothesis] = field(default_factory=list)
    """Likeliest first. For an unrecognised failure they are guesses from its kind."""
    notes: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **as_json(self)}


def triage(logs: Sequence[Log], settings: Settings, subject: Subject | None = None) -> Triage:
    reader = LogReader(settings)
    return explain([reader.read(log) for log in logs], settings, subject)


def explain(readings: Sequence[Reading], settings: Settings, subject: Subject | None = None) -> Triage:
    if failures := [(it.match, it) for it in readings if it.match]:
        match, reading = min(failures, key=lambda it: _rank(*it))
        return _failure(match, reading, settings, subject)
    notes = [note for it in readings for note in it.notes]
    notes += [f"{it.log.name} holds nothing that a record describes." for it in readings if it.foreign]
    notes += dict.fromkeys(it.tool.caveat for it in readings if it.tool and it.tool.caveat and not it.foreign)
    if all(it.succeeded for it in readings):
        return Triage("ok", notes=notes)
    notes += subject.reports_from_chips() if subject else []  # a board that hangs leaves no line
    return Triage("unrecognised" if any(it.foreign for it in readings) else "no-evidence", notes=notes)


def _rank(match: Match, reading: Reading) -> tuple[Any, ...]:
    """Words before a bare exit status, then the earlier stage. A memory report says more than the packer's total."""
    order = STAGES.index(reading.stage) if reading.stage else len(STAGES)
    return (not match.recognised, match.event.is_exit, order, not match.event.text.startswith("memory report"))


def _failure(match: Match, reading: Reading, settings: Settings, subject: Subject | None) -> Triage:
    signature, event = match.signature, match.event
    place = subject.locate(match) if subject and (signature.stage or match.groups) else Location()
    rules = list(dict.fromkeys([*signature.rules, *(rule.rule for rule in match.rules)]))
    rules = rules if len(rules) <= _MOST_RULES and not subject else signature.rules
    tool = event.tool or reading.tool_name
    means = f"{signature.means} {status_meaning(settings.matrix, match.groups)}".strip()
    diagnostic = Diagnostic(event.text, match.log.name, event.line, tool, signature.stage, signature.id, means, rules)
    if finding := place.finding:
        diagnostic.rules, diagnostic.finding, diagnostic.advice = [finding.rule], finding.message, next_step(finding)
    rule = diagnostic.rules[0] if len(diagnostic.rules) == 1 else None
    name, op_type = (place.node.name, place.node.op_type) if place.node else (match.groups.get("node"), None)
    hypotheses = [
        Hypothesis(it.cause, it.reason, _command(it.next, settings, subject), name, op_type, place.affects, rule)
        for it in signature.causes
    ]
    if subject and place.finding:
        _test_thresholds(hypotheses, place.finding, subject)
        if signature.stage == "run" and place.finding.severity == "error":
            hypotheses.sort(key=lambda it: it.cause == "environment")  # the model alone is enough to explain it
    notes = [place.note] if place.note else []
    if subject and signature.stage in ("run", "numerics") and not place.finding:
        notes += subject.reports_from_chips()
    if not subject and signature.stage and not name:
        notes.append("Pass --model, with the packer's options, to have the node named.")
    return Triage("failed" if match.recognised else "unrecognised", diagnostic, hypotheses, notes)


def _test_thresholds(hypotheses: list[Hypothesis], finding: Finding, subject: Subject) -> None:
    """With the model, this cause can be put to the test: it comes first if some options help, and else last."""
    if not (threshold := next((it for it in hypotheses if it.cause == "threshold"), None)):
        return
    hypotheses.remove(threshold)
    if options := subject.options_that_remove(finding):
        threshold.reason += " The check predicts that these options remove it."
        threshold.next = _command("tpacker -g MODEL -d False", replace(subject.settings, options=options), subject)
        hypotheses.insert(0, threshold)
    else:
        threshold.reason = "The check found no options that remove it; `lnnkb fix` can also rewrite the graph."
        threshold.next = _command("lnnkb fix MODEL -o fixed.onnx -p PLATFORM", subject.settings, subject)
        hypotheses.append(threshold)


def _command(template: str, settings: Settings, subject: Subject | None) -> str:
    """Fill in the model and the platform, and repeat the packer's options where the command takes them."""
    known = {"PLATFORM": subject.platform if subject else settings.platform}
    if subject:
        known["MODEL"] = f"./{subject.name}" if subject.name.startswith("-") else subject.name
    options = shlex.join(settings.options.arguments()) if template.startswith(_TAKES_OPTIONS) else ""
    # Where an option is given twice, the later one counts; so the template's own come last.
    template = template.replace("MODEL", "MODEL OPTIONS", 1) if options else template

    def fill(word: re.Match[str]) -> str:
        value = known.get(word[0])
        return options if word[0] == "OPTIONS" else shlex.quote(value) if value else word[0]

    return re.sub(r"\b(MODEL|PLATFORM|OPTIONS)\b", fill, template)
