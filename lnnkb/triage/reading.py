"""What one log shows, by the signatures in matrix/diagnostics."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import GRAPH, NODE, Stage
from lnnkb.triage.events import Event, events_of, exit_event
from lnnkb.triage.logs import Log, clean_lines
from lnnkb.triage.memory_report import overflows, read_sections

if TYPE_CHECKING:
    from lnnkb.records.models.diagnostic import Signature, Tool
    from lnnkb.records.models.operator import Rule

_LINES_OF_ONE_FAILURE = 4


@dataclass
class Match:
    log: Log
    event: Event
    signature: Signature
    groups: dict[str, str]
    rules: list[Rule]
    """Those whose `refusal` fits."""

    @property
    def recognised(self) -> bool:
        return not self.signature.vague or bool(self.rules and self.signature.causes)


@dataclass
class Reading:
    log: Log
    tool: Tool | None = None
    match: Match | None = None
    """The earliest specific diagnostic, else the earliest vague one."""
    succeeded: bool = False
    foreign: bool = False
    """It holds text, and none of it is known."""
    notes: list[str] = field(default_factory=list)

    @property
    def tool_name(self) -> str | None:
        return self.tool.name if self.tool else None

    @property
    def stage(self) -> Stage | None:
        """The stage that failed, or that the log is of."""
        return (self.match.signature.stage if self.match else None) or (self.tool.stage if self.tool else None)


def tools_of(matrix: Matrix) -> dict[str, Tool]:
    return {tool.name: tool for record in matrix.diagnostics for tool in record.tools}


def signatures_of(matrix: Matrix) -> list[Signature]:
    """In the order in which they are tried."""
    listed = [signature for record in matrix.diagnostics for signature in record.signatures]
    return sorted(listed, key=lambda it: (it.vague, it.broad))


def status_meaning(matrix: Matrix, groups: dict[str, str]) -> str:
    """What the runtime means by the code that a line holds. A line that names no call is a kernel's."""
    call = groups.get("call", "tForward")
    for status in (status for record in matrix.diagnostics for status in record.statuses):
        if str(status.code) == groups.get("status"):
            meaning = next((text for calls, text in status.means.items() if re.fullmatch(calls, call)), "")
            return f"{call} returned {status.code}, {status.name}: {meaning}"
    return ""


class LogReader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._tools = tools_of(settings.matrix)
        self._signatures = [(it, re.compile(it.pattern)) for it in signatures_of(settings.matrix)]
        self._locators = [re.compile(it) for record in settings.matrix.diagnostics for it in record.locators]
        self._packages = {package: tool.name for tool in self._tools.values() for package in tool.packages}
        routine = (it for tool in self._tools.values() for it in (tool.begins, tool.succeeds, tool.harmless) if it)
        self._routine = [re.compile(pattern) for pattern in dict.fromkeys(routine)]

    def read(self, log: Log) -> Reading:
        lines = clean_lines(log.text)
        events = events_of(lines, self._packages)
        begun, finished = self._progress(events)
        named = (it.tool for it in events if it.tool)
        reading = Reading(log, self._tool(log.tool or next(iter([*begun, *named]), None)))
        fits = self._memory_report(lines, events, reading)
        telling = [it for it in events if it.files or not any(line.search(it.text) for line in self._routine)]
        if log.exit_code:
            telling.append(exit_event(log.exit_code, reading.tool_name))
        reading.match = self._earliest(log, telling, "\n".join(lines))
        if reading.match:
            return reading
        if unfinished := [name for name in begun if name not in finished]:
            reading.notes.append(f"{log.name} ends before {unfinished[0]} did: it was cut off, or the run was ended.")
        elif begun or fits:
            reading.succeeded = True
        elif fits is None and telling:
            reading.foreign = True
        elif fits is None:
            tool, ended_well = reading.tool, log.exit_code == 0
            says_so = bool(tool and tool.succeeds)
            reading.succeeded = ended_well and (bool(tool and tool.silent) or (bool(events) and not says_so))
            if not reading.succeeded:
                ran = ended_well and tool and not says_so
                shown = "no failure; a good run looks like this" if ran else "neither success nor failure"
                reading.notes.append(f"{log.name} shows {shown}.")
        return reading

    def _tool(self, name: str | None) -> Tool | None:
        if name is None:
            return None
        if tool := self._tools.get(re.split(r"[\\/]", name.strip().lower())[-1].removesuffix(".exe")):
            return tool
        raise UsageError(f"unknown tool {name!r}; the tools are {', '.join(self._tools)}")

    def _progress(self, events: list[Event]) -> tuple[list[str], set[str]]:
        """The tools that ran, in order, and those whose last run reached its end."""
        begun: dict[str, None] = {}
        finished: set[str] = set()
        for event in events:
            for name, tool in self._tools.items():
                if tool.succeeds and re.search(tool.succeeds, event.text):
                    begun[name] = None
                    finished.add(name)
                elif tool.begins and re.search(tool.begins, event.text):
                    begun[name] = None
                    finished.discard(name)
        return list(begun), finished

    def _memory_report(self, lines: list[str], events: list[Event], reading: Reading) -> bool | None:
        """Put an event in for each overflow. Gives whether the plan surely fits; None if there is no report."""
        if not (sections := read_sections(lines)):
            return None
        settings, packer = self._settings, self._tool("tpacker")
        reading.tool = reading.tool or packer
        platforms = [it for name, it in settings.matrix.platforms.items() if settings.platform in (None, name)]
        sizes = {
            "SHARE_MEM": [min(it.share_mem_bytes, settings.options.ramsize or it.share_mem_bytes) for it in platforms],
            "PSRAM": [it.psram_bytes for it in platforms],
        }
        surely, maybe = (overflows(sections, {name: pick(it) for name, it in sizes.items()}) for pick in (max, min))
        events[:] = [it for it in events if not it.text.startswith("|")]
        events[:0] = [Event(text, line) for text, line in (maybe if reading.log.exit_code else surely)]
        if maybe and not surely and reading.log.exit_code is None:
            reading.notes.append(f"The plan in {reading.log.name} fits only some platforms; pass -p.")
            return False
        return any(it.memory == "SHARE_MEM" for it in sections)

    def _earliest(self, log: Log, events: list[Event], text: str) -> Match | None:
        vague = None
        context: dict[str, re.Match[str] | None] = {}
        distinct = list({it.text: it for it in reversed(events)}.values())
        distinct.sort(key=lambda it: (it.line is None, it.line or 0))
        for index, event in enumerate(distinct):
            match = next(self._matches(log, event, text, context), None)
            if match and match.recognised:
                self._complete(match, distinct[index : index + _LINES_OF_ONE_FAILURE], text, context)
                # A bare crash or timeout says less than a traceback of a known kind.
                return vague if vague and vague.event.files and event.is_exit else match
            if match and (vague is None or (match.signature.causes and not vague.signature.causes)):
                vague = match
        return vague

    def _complete(self, match: Match, lines: list[Event], text: str, context: dict[str, re.Match[str] | None]) -> None:
        """A kernel prints its complaint, and only then does the runtime give the status and name the node."""
        for line in lines:
            for other in self._matches(match.log, line, text, context):
                if "status" in other.groups and "status" not in match.groups:
                    match.groups |= {name: other.groups[name] for name in ("call", "status") if name in other.groups}
            for found in filter(None, (locator.search(line.text) for locator in self._locators)):
                match.groups |= found.groupdict()
        if match.signature.stage == "run" and not match.event.is_exit:
            # Records know a simulator's failure by its last lines together.
            whole = replace(match.event, text=" / ".join(line.text for line in lines if not line.is_exit))
            match.rules = self._rules(match.signature, whole, match.groups) or match.rules

    def _matches(self, log: Log, event: Event, text: str, context: dict[str, re.Match[str] | None]) -> Iterator[Match]:
        for signature, pattern in self._signatures:
            owned = event.tool or event.is_exit or event.files
            if (owned and signature.tools and event.tool not in signature.tools) or not (
                found := pattern.search(event.text)
            ):
                continue
            if signature.elsewhere not in context:
                context[signature.elsewhere] = re.search(signature.elsewhere, text)
            if not (around := context[signature.elsewhere]):
                continue
            groups = {name: value for name, value in (found.groupdict() | around.groupdict()).items() if value}
            if signature.exceeds and not _exceeds(*(groups.get(name, "") for name in signature.exceeds)):
                continue
            rules = self._rules(signature, event, groups)
            if rules or not signature.needs_rule:
                yield Match(log, event, signature, groups, rules)

    def _rules(self, signature: Signature, event: Event, groups: dict[str, str]) -> list[Rule]:
        matrix, platform = self._settings.matrix, self._settings.platform
        # Records know a simulator's end by its signal's name, or as `timeout`.
        text = event.text.rpartition("(")[2].rstrip(")") if event.is_exit else event.text
        # A board words a status in its own way, and records know it as the runtime prints it.
        text += f" / ret = {groups['status']}" if "status" in groups else ""
        if signature.stage in (None, "numerics"):  # one mismatch reads like any other
            return []
        fitting = [
            rule
            for operator in matrix.operators.values()
            for rule in (*operator.claims, *operator.conditions)
            if rule.stage == signature.stage and rule.refusal and platform in (None, *rule.platforms)
            if self._settings.release in rule.releases and re.search(rule.refusal, text)
        ]
        named = operators_named(matrix, event, groups)
        for owners in (named, {GRAPH, NODE}) if named else ():
            if own := [rule for rule in fitting if rule.rule.partition("/")[0] in owners]:
                return own
        return [] if named else fitting


def _exceeds(needed: str, allowed: str) -> bool:
    return all(it.isdecimal() and len(it) < 19 for it in (needed, allowed)) and int(needed) > int(allowed)


def operators_named(matrix: Matrix, event: Event, groups: dict[str, str]) -> set[str]:
    """The operators that a diagnostic names, or whose source file its traceback passes through."""
    word = groups.get("op", "").lower()
    operators = {record.operator: record for record in matrix.op_types.values()}
    exact = {name for name in operators if name.lower() == word or f"{name}.py" in event.files}
    by_source = {
        name
        for name, record in operators.items()
        for source in record.sources
        if "/ops/" in source.file and "/base/" not in source.file and source.file.rpartition("/")[2] in event.files
    }
    # A kernel's file is named loosely: conv2d.h serves Conv2dInt.
    loose = {name for name in operators if word and name.lower().startswith(word)} if "index" not in groups else set()
    return exact | by_source | {name for name in loose if name.lower() == f"{word}int" or not exact}
