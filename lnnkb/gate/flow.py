"""The gate: the check, then each real stage that can run, and what follows from both."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lnnkb.checking import Examination, check_model, examine_model, is_float
from lnnkb.costs.budget import RULES as BUDGET_RULES
from lnnkb.costs.profile import PackagePort, TimeEstimate
from lnnkb.engine.report import FORMAT_VERSION, Finding, Report, Verdict, as_json, grouped, place
from lnnkb.engine.settings import Settings
from lnnkb.engine.sightings import RULES as SIGHTING_RULES
from lnnkb.engine.state import bind_states
from lnnkb.engine.steps import next_step
from lnnkb.errors import ToolchainError, UsageError
from lnnkb.gate.attempt import RUN_STAGES, Attempt, Status, Step, attempt_files, run_attempt
from lnnkb.gate.folder import Files, digest
from lnnkb.gate.inputs import load_model, read_expected, read_inputs
from lnnkb.gate.locate import first_wrong_node
from lnnkb.gate.release import release_warnings, with_one_release
from lnnkb.gate.tools import Tools
from lnnkb.gate.weakness import saturated_inputs, unmoved_outputs
from lnnkb.graph.model import Graph
from lnnkb.graph.ports import store_states
from lnnkb.graph.reader import read_graph
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.operator import Condition
from lnnkb.records.terms import STAGES, Stage
from lnnkb.toolchain.package import Port, read_interface
from lnnkb.toolchain.screen import screen
from lnnkb.triage.causes import Triage, explain, triage
from lnnkb.triage.locate import Subject
from lnnkb.triage.logs import Log
from lnnkb.triage.reading import LogReader

PACKAGE = "model.pkg"
RANDOM_INPUTS = "Random inputs: this validates the workflow, not the model's accuracy. Pass real ones with --input."


@dataclass
class StageResult:
    status: Status
    predicted: str
    detail: str
    commands: list[str] = field(default_factory=list)
    logs: list[str] = field(default_factory=list)


@dataclass
class Gate:
    model: str
    sha256: str
    check: Report
    verdict: Verdict = "unknown"
    stages: dict[Stage, StageResult] = field(default_factory=dict)
    inputs: str | None = None
    """`user`, or `random` for workflow validation; None if nothing was simulated."""
    compared_with: str | None = None
    calls: int = 0
    """How many calls in a row were compared."""
    first_wrong_node: str | None = None
    triage: Triage | None = None
    blockers: list[str] = field(default_factory=list)
    contradictions: list[str] = field(default_factory=list)
    next_actions: list[str] = field(default_factory=list)
    profile: TimeEstimate | None = None
    interface: dict[str, list[PackagePort]] = field(default_factory=dict)
    """The package's `inputs` and `outputs`: read from it, or else predicted."""
    notes: list[str] = field(default_factory=list)
    artifacts: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        check = self.check
        return {
            "format_version": FORMAT_VERSION,
            **{"platform": check.platform, "toolchain": check.toolchain, "through": check.through},
            **as_json(self),
            "stages": {stage: as_json(result) for stage, result in self.stages.items()},
            "interface": {role: as_json(ports) for role, ports in self.interface.items()},
            "check": check.to_json(),
        }

    @property
    def blames_toolchain(self) -> bool:
        causes = [it.cause for it in self.triage.hypotheses] if self.triage else []
        unforeseen = any(it.status == "fail" and it.predicted == "pass" for it in self.stages.values())
        return causes[:1] == ["toolchain"] or (unforeseen and causes[:1] != ["environment"])


def settings_for_run(path: Path, settings: Settings, tools: Tools) -> Settings:
    """Make the check speak of what will run. Raises UsageError if the model and the tools are of several releases."""
    graph = read_graph(path)
    return with_one_release(graph, with_sizes_as_ranges(graph, settings), tools)


def with_sizes_as_ranges(graph: Graph, settings: Settings) -> Settings:
    """The packer has no --input-shape."""
    sizes = {
        name: (size, size, 1)
        for tensor in graph.inputs
        for name, size in zip(tensor.dim_names, settings.input_shapes.get(tensor.name, ()), strict=False)
        if name and not is_float(graph, settings.matrix)
    }
    options = replace(settings.options, dynamic_shape={**sizes, **settings.options.dynamic_shape})
    return replace(settings, options=options)


def prepare(
    path: Path, settings: Settings, inputs: Sequence[str], expected: Sequence[str] = ()
) -> tuple[Examination, Attempt]:
    """Raises for a model that is unusable, or that a vendor tool must not be given."""
    screen(graph := read_graph(path))
    examination = examine_model(path, settings)
    platform = examination.analysis.target.platform.platform
    bind_states(graph, settings.states)
    store_states(model := load_model(path), graph.states)
    given, wanted = read_inputs(inputs, graph), read_expected(expected, graph)
    psram_bytes = examination.report.simulator_psram_bytes
    return examination, Attempt(model, platform, settings.options, given, wanted, psram_bytes=psram_bytes)


def run_gate(
    path: Path,
    settings: Settings,
    tools: Tools,
    inputs: Sequence[str],
    expected: Sequence[str] = (),
    calls: int | None = None,
) -> tuple[Gate, Attempt, Files]:
    examination, attempt = prepare(path, settings, inputs, expected)
    attempt.random_calls = calls or attempt.random_calls
    report, profile = examination.report, examination.profile()
    gate = Gate(str(path), digest(path.read_bytes()), report)
    gate.interface = {"inputs": profile.inputs, "outputs": profile.outputs}
    if report.linger:
        attempt.stop("Linger's export of this float model")
    else:
        run_attempt(attempt, tools, path)
        _scrutinise(attempt, tools)
    if (stage := attempt.failed_stage) and not attempt.is_callers_fault:
        gate.triage = triage(attempt.steps[stage].logs[-1:], settings, Subject(path, settings))
    if attempt.trial:
        gate.inputs, gate.compared_with = "user" if attempt.given else "random", attempt.compared_with or None
        gate.calls, gate.first_wrong_node = len(attempt.calls), attempt.culprit.name if attempt.culprit else None
        gate.notes += _chain_note(attempt)
        gate.notes += [] if attempt.given else [RANDOM_INPUTS]
        gate.notes += [*attempt.notes, "The vendor's x86 simulator ran the model; a chip did not."]
    gate.notes += release_warnings(settings, tools, attempt.platform)
    _conclude(gate, attempt.steps, settings.matrix)
    files = attempt_files(attempt)
    if attempt.packed and attempt.packed.packed and attempt.packed.package:
        # A package that is known to be bad must not lie where a build would pick it up.
        files[PACKAGE + (".rejected" if gate.verdict == "blocked" else "")] = attempt.packed.package
        with suppress(ToolchainError):  # the stage that needed the package has said that it is damaged
            interface = read_interface(attempt.packed.package)
            gate.interface = {"inputs": [*map(_port, interface.inputs)], "outputs": [*map(_port, interface.outputs)]}
        files |= {"cycles.csv": profile.cycles_csv().encode(errors="replace")} if profile.totals.milliseconds else {}
        gate.profile = profile.time
    return gate, attempt, files


def _scrutinise(attempt: Attempt, tools: Tools) -> None:
    """Of a mismatch, find where it starts; of an agreement, whether it means anything."""
    step, graph = attempt.steps["numerics"], read_graph(attempt.model)
    if step.status == "fail" and attempt.outcome == "mismatch" and not (attempt.culprit or attempt.is_callers_fault):
        culprit = first_wrong_node(attempt, tools)
        if not culprit:
            attempt.notes.append(
                "No part of the model that could be run alone differs. The fault needs the whole: its memory plan, "
                "or the state that it carries."
            )
            return
        attempt.blame(culprit.node)
        if culprit.unchecked:
            attempt.notes.append(
                f"{culprit.unchecked} of the nodes ahead of {culprit.node.name} could not be run alone."
            )
    elif step.status == "pass":
        unmoved = unmoved_outputs(graph, attempt.calls, attempt.platform)
        results = {tensor.name for tensor in graph.outputs} - set(graph.states.values())
        fatal = list(unmoved.values()) if results and results <= unmoved.keys() else []
        if reasons := [*saturated_inputs(attempt.calls, graph.states), *fatal]:
            step.status, step.detail = "inconclusive", f"{step.detail}, but that proves little: {'; '.join(reasons)}"
        attempt.notes += [f"Part of the comparison proves little: {why}." for why in unmoved.values() if not fatal]


def _chain_note(attempt: Attempt) -> list[str]:
    if not (names := [loop.fed.name for loop in attempt.loops]):
        return []
    reset = ", ".join(f"{name} from {'your --input' if name in attempt.given else 'zeros'}" for name in names)
    whole = "" if attempt.loops[-1].output is not None else " The reference is the model on the whole sequence."
    return [f"Each call's state was fed back byte for byte, starting with {reset}.{whole}"]


def _port(port: Port) -> PackagePort:
    return PackagePort.of(port.name, port.dtype, port.shape, port.scale)


def gate_from_logs(path: Path, settings: Settings, logs: Sequence[Log]) -> tuple[Gate, Files]:
    gate = Gate(str(path), "", check_model(path, settings))
    gate.sha256 = digest(path.read_bytes())
    reader, subject = LogReader(settings), Subject(path, settings)
    named = [replace(log, name=f"logs/{index}-{Path(log.name).name}") for index, log in enumerate(logs, 1)]
    readings = [reader.read(log) for log in named]
    for log, reading in zip(logs, readings, strict=True):
        if reading.stage is None and reading.tool is None:
            raise UsageError(f"cannot tell which program wrote {log.name}; name it with --tool")
    steps = {stage: Step("not-run", "needs a log") for stage in RUN_STAGES}
    statuses: dict[str, Status] = {"ok": "pass", "failed": "fail"}
    for stage in RUN_STAGES:
        if own := [it for it in readings if it.stage == stage]:
            result = explain(own, settings, subject)
            detail = result.diagnostic.text if result.diagnostic else next(iter(result.notes), "")
            status = "fail" if result.diagnostic else statuses.get(result.outcome, "inconclusive")
            steps[stage] = Step(status, detail, logs=[it.log for it in own])
            gate.triage = gate.triage or (result if result.diagnostic else None)
            for earlier in RUN_STAGES[: RUN_STAGES.index(stage)] if status == "pass" else ():
                if steps[earlier].status in ("not-run", "inconclusive"):
                    steps[earlier] = Step("pass", f"follows from the log of {stage}")
    gate.notes.append("Nothing was run. The logs were supplied, and nothing shows that they are of this model.")
    _conclude(gate, steps, settings.matrix)
    return gate, {log.name: log.text.encode(errors="replace") for log in named}


def _conclude(gate: Gate, steps: dict[Stage, Step], matrix: Matrix) -> None:
    """A stage that ran decides. A predicted failure stands only where nothing measured it."""
    check = gate.check

    def is_refuted(finding: Finding) -> bool:
        lasting = any(isinstance(it, Condition) and it.outlasts_a_run for it in matrix.rules(finding.rule))
        return finding.stage in steps and steps[finding.stage].status == "pass" and not lasting

    counted = STAGES[: STAGES.index(check.through) + 1]
    for stage, step in steps.items():
        predicted, commands = check.stages[stage], [shlex.join(it) for it in step.commands]
        gate.stages[stage] = StageResult(step.status, predicted, step.detail, commands, [it.name for it in step.logs])
        rules = ", ".join(dict.fromkeys(it.rule for it in check.errors(stage) if is_refuted(it)))
        unforeseen = (step.status, predicted) == ("fail", "pass") and not _is_setup_fault(gate, step)
        if unforeseen or (rules and predicted == "fail"):
            said = f"fail ({rules})" if rules else "pass"
            gate.contradictions.append(
                f"The matrix predicts that {stage} will {said}, and it did not. The run decides."
            )
    gate.blockers += [
        f"{stage}: {steps[stage].detail}" for stage in counted if stage in steps and steps[stage].status == "fail"
    ]
    standing = [
        it
        for it in check.errors()
        if it.rule.startswith((BUDGET_RULES, SIGHTING_RULES)) or (it.stage in counted and not is_refuted(it))
    ]
    for first, *others in grouped(standing):
        where = place(first) + (f" and {len(others)} more" if others else "")
        gate.blockers.append(f"{first.stage}, predicted by {first.rule} at {where}: {first.message}")
    gate.notes += dict.fromkeys(
        f"Warning: {finding.rule} predicts that {finding.stage} fails with Thinker {check.toolchain}; --through "
        "leaves that stage out."
        for finding in check.errors()
        if finding.stage not in counted and not is_refuted(finding)
    )
    proven = all(
        steps[stage].status == "pass" if stage in steps else check.stages[stage] == "pass" for stage in counted
    )
    gate.verdict = "blocked" if gate.blockers else "supported" if proven else "unknown"
    gate.next_actions += [
        f"Run: {it.next}"
        for it in (gate.triage.hypotheses[:1] if gate.triage else ())
        if not it.next.startswith("lnnkb gate")
    ]
    gate.next_actions += dict.fromkeys(f"{it.rule}: {next_step(it)}" for it in standing if next_step(it))
    if gate.contradictions:
        gate.next_actions.append("Report the contradiction to the matrix's maintainers, with this folder's report.")
    reports = (found for found in check.findings if found.rule.startswith(SIGHTING_RULES) and found not in standing)
    gate.notes += dict.fromkeys(found.message for found in reports)
    waiting = [f"The stage {stage} {step.detail}." for stage, step in steps.items() if step.status == "not-run"]
    gate.next_actions += waiting[:1] if gate.verdict == "unknown" else []


def _is_setup_fault(gate: Gate, step: Step) -> bool:
    """A missing file or library says nothing against the matrix."""
    return step.status == "fail" and bool(
        gate.triage and gate.triage.diagnostic and not gate.triage.diagnostic.stage and gate.triage.hypotheses
    )
