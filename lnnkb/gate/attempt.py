"""One pass of a model through the real toolchain: pack, run, compare."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from lnnkb.engine.options import PackerOptions
from lnnkb.evidence.feedback import Loop, find_loops
from lnnkb.evidence.simulate import CHAINED_CALLS, SimulationResult, Trial, simulate
from lnnkb.gate import comparison
from lnnkb.gate.inputs import Given, fit_inputs
from lnnkb.gate.tools import Tools
from lnnkb.graph.model import Graph, Node
from lnnkb.graph.reader import read_graph
from lnnkb.records.terms import Stage
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import Interface, read_interface
from lnnkb.toolchain.packer import PackResult
from lnnkb.toolchain.simulator import IncompleteSimulatorError, Simulator
from lnnkb.toolchain.validator import NoValidatorError, validate
from lnnkb.triage.events import shell_status
from lnnkb.triage.logs import Log

if TYPE_CHECKING:
    from onnx import ModelProto

Status = Literal["pass", "fail", "inconclusive", "not-run"]
RUN_STAGES: tuple[Stage, ...] = ("pack", "run", "numerics")
OWN_REFERENCE, LINGER = "lnnkb's reference arithmetic", "Linger, through tvalidator"
EXPECTED = "the outputs of --expect"
RUNTIME = "libthinker"
_DIFFERS = "the simulator differs from "


@dataclass
class Step:
    status: Status
    detail: str = ""
    """For a stage that was not run, what is missing."""
    commands: list[list[str]] = field(default_factory=list)
    logs: list[Log] = field(default_factory=list)
    """The last one shows the outcome."""


@dataclass
class Attempt:
    model: ModelProto
    platform: str
    options: PackerOptions
    given: Given
    """The user's inputs; empty where random ones were drawn."""
    wanted: Given = field(default_factory=dict)
    """The trainer's outputs for them, if the user has these."""
    random_calls: int = CHAINED_CALLS
    """How often a model with state is called on random inputs."""
    psram_bytes: int | None = None
    """What the chip has."""
    steps: dict[Stage, Step] = field(default_factory=dict)
    packed: PackResult | None = None
    outcome: str = ""
    """Of the simulation against lnnkb's reference."""
    trial: Trial | None = None
    """The call that decides, one of `calls`."""
    calls: Sequence[Trial] = ()
    loops: Sequence[Loop] = ()
    culprit: Node | None = None
    """The first node whose result is wrong."""
    reference: dict[str, Array] = field(default_factory=dict)
    """What the package's outputs should be."""
    compared_with: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def failed_stage(self) -> Stage | None:
        return next((stage for stage, step in self.steps.items() if step.status == "fail"), None)

    @property
    def is_callers_fault(self) -> bool:
        """Whether wrong values come from how the model is called or compared, and not from a kernel."""
        if self.failed_stage != "numerics":
            return False
        explicit = (loop for loop in self.loops if loop.output is not None)
        only_file_differs = self.compared_with == EXPECTED and self.outcome == "matched"
        return only_file_differs or not all(loop.is_sound for loop in explicit)

    def blame(self, culprit: Node) -> None:
        """Put the node into the words of the mismatch, from which the triage takes it."""
        step, self.culprit = self.steps["numerics"], culprit
        other, _, difference = step.detail.removeprefix(_DIFFERS).partition(": ")
        named = _mismatch(other, difference, culprit)
        step.detail, step.logs[-1] = named.detail, named.logs[-1]

    def stop(self, missing: str) -> Attempt:
        """Mark the stages that remain as not run."""
        for stage in RUN_STAGES:
            self.steps.setdefault(stage, Step("not-run", f"needs {missing}"))
        return self


def run_attempt(attempt: Attempt, tools: Tools, path: Path | None = None, through: Stage = "numerics") -> Attempt:
    """Fill in `attempt`. With `path`, the packer reads the user's own file."""
    if tools.packer is None:
        return attempt.stop(tools.without_packer)
    packed = tools.packer.pack(path or attempt.model, attempt.platform, attempt.options.arguments(), tools.seconds)
    attempt.packed, attempt.steps["pack"] = packed, _pack_step(packed, tools.seconds)
    if not packed.packed or packed.package is None or through == "pack":
        return attempt.stop("a package")
    if not (simulator := tools.simulators.get(attempt.platform)):
        return attempt.stop(f"the x86 simulator that you built: pass --simulator {attempt.platform}=DIR")
    graph = read_graph(attempt.model)
    interface = read_interface(packed.package, (tensor.name for tensor in graph.tensors()))
    attempt.loops = find_loops(graph, interface)
    inputs = fit_inputs(attempt.given, graph, interface) if attempt.given else None
    try:
        result = simulate(
            attempt.model,
            packed,
            simulator,
            inputs=inputs,
            timeout=tools.timeout,
            calls=attempt.random_calls,
            psram_bytes=attempt.psram_bytes,
        )
    except IncompleteSimulatorError as error:
        return attempt.stop(f"a complete simulator; {error}")
    assert result.trial
    attempt.outcome, attempt.trial, attempt.calls = result.outcome, result.trial, result.calls
    attempt.steps["run"] = _run_step(result.trial)
    if result.outcome == "fails":
        return attempt.stop("the simulator's outputs")
    attempt.reference, attempt.compared_with = comparison.reference_outputs(graph, result.trial), OWN_REFERENCE
    attempt.steps["numerics"] = _reference_step(result)
    if attempt.wanted:
        _ask_file(attempt, graph, interface, len(inputs or ()))
    elif tools.validator and len(attempt.calls) > 1 and (attempt.loops or attempt.given):
        attempt.notes.append("tvalidator was not run, as it makes one call only. Give Linger's outputs with --expect.")
    elif tools.validator:
        _ask_linger(attempt, graph, tools, simulator)
    return attempt


def _pack_step(packed: PackResult, seconds: float) -> Step:
    if packed.packed:
        detail = f"a package of {len(packed.package or b'')} bytes"
    elif packed.exit_code is None:
        detail = f"tpacker was ended after {seconds:g} s"
    else:
        detail = packed.reason if packed.exit_code else "tpacker wrote no package"
    log = Log("logs/tpacker.log", packed.log, "tpacker", shell_status(packed.exit_code))
    return Step("pass" if packed.packed else "fail", detail, [["tpacker", *packed.arguments]], [log])


def _run_step(trial: Trial) -> Step:
    run = trial.run
    silent = not run.ran and run.process.exit_code == 0
    text = run.process.log + ("\nno complete output\n" if silent else "")
    log = Log("logs/simulator.log", text, RUNTIME, shell_status(run.process.exit_code))
    detail = run.reason or "the runtime wrote every output, and nothing beyond its pools"
    return Step("pass" if run.ran else "fail", detail, [list(run.command)], [log])


def _reference_step(result: SimulationResult) -> Step:
    if result.outcome == "mismatch":
        return _mismatch("the reference", result.detail)
    if result.outcome == "matched":
        return Step("pass", f"the outputs agree with {OWN_REFERENCE}{_in_each(result.calls)}")
    return Step("inconclusive", f"nothing was proven: {result.detail}")


def _in_each(calls: Sequence[Trial]) -> str:
    return f" in each of {len(calls)} calls" if len(calls) > 1 else ""


def _mismatch(other: str, difference: str, culprit: Node | None = None) -> Step:
    where = f", first at tensor '{culprit.outputs[0].name}'" if culprit else ""
    blame = f"; node {culprit.name} ({culprit.op_type}) computes that tensor" if culprit else ""
    detail = f"{_DIFFERS}{other}{where}: {difference}{blame}"
    return Step("fail", detail, logs=[Log("logs/comparison.log", f"{detail}\n")])


def _ask_file(attempt: Attempt, graph: Graph, interface: Interface, calls: int) -> None:
    """The trainer's word replaces the reference's on the outputs that it gives."""
    own, expected = attempt.steps["numerics"], comparison.trainer_outputs(attempt.wanted, graph, interface, calls)
    if len(attempt.calls) < calls:
        return  # the state could not be fed back, which is the fault to report
    found = comparison.first_difference(expected, attempt.calls)
    ungiven = [tensor.name for tensor in graph.outputs if tensor.name not in attempt.wanted]
    if not found and own.status != "pass" and set(ungiven) - set(graph.states.values()):
        attempt.notes.append(f"The outputs of --expect agree, but it lacks {', '.join(ungiven)}.")
        return
    index = found[0] if found else calls - 1
    trial = attempt.trial = attempt.calls[index]
    given = {name: output.value for name, output in expected[index].items()}
    attempt.reference = comparison.reference_outputs(graph, trial) | comparison.in_package_types(given, trial)
    attempt.compared_with = EXPECTED
    if found:
        attempt.steps["numerics"] = _mismatch("Linger", found[1])
        if own.status == "pass":
            attempt.notes.append(
                "The simulator computes what the file's operators define, so the file and --expect disagree. Usual "
                "causes: other weights or inputs, a model not in eval mode, an approximate repair, an older Linger."
            )
    elif any(np.ptp(output.value.data) or output.value.data.size == 1 for call in expected for output in call.values()):
        attempt.steps["numerics"] = Step("pass", f"the outputs equal {EXPECTED}{_in_each(attempt.calls)}")
        if own.status == "fail":
            attempt.notes.append(f"--expect decides, but the two references disagree: {own.detail}.")
    else:
        attempt.steps["numerics"] = Step("inconclusive", f"nothing was proven: {EXPECTED} are all one value")


def _ask_linger(attempt: Attempt, graph: Graph, tools: Tools, simulator: Simulator) -> None:
    """Where Linger computes every output, its word replaces the reference's."""
    trial, own = attempt.trial, attempt.steps["numerics"]
    assert tools.validator and trial and trial.outputs and attempt.packed and attempt.packed.package
    names, outputs = [tensor.name for tensor in graph.inputs], trial.outputs
    if names != list(trial.fed) or any(data.dtype.kind == "f" for data in trial.fed.values()):
        attempt.notes.append("tvalidator was not run: it needs the package to take the model's inputs, quantized.")
        return
    try:
        inputs = list(trial.fed.values())
        validation = validate(tools.validator, attempt.model, attempt.packed.package, simulator, inputs, tools.seconds)
    except NoValidatorError as error:
        attempt.notes.append(f"tvalidator was not run: {error}. Name Linger's Python with --validator-python.")
        return
    step = own
    if not (wanted := comparison.linger_outputs(validation, outputs)):
        fault = validation.failure or "Linger did not compute every output"
        attempt.notes.append(f"{fault} (logs/tvalidator.log), so the reference decides.")
    elif found := comparison.difference(wanted, outputs):
        first = comparison.first_to_differ(graph, validation)
        attempt.culprit = first.producer if first else None
        step = _mismatch("Linger", found, attempt.culprit)
    elif any(data.any() for data in wanted.values()):
        step = Step("pass", "the outputs agree with Linger")
    if wanted and step is not own:
        attempt.reference = {name: data.astype(outputs[name].dtype) for name, data in wanted.items()}
        attempt.compared_with = LINGER
        if own.status not in (step.status, "inconclusive"):
            attempt.notes.append(f"Linger decides, but the two references disagree: {own.detail}.")
    process = validation.process
    step.commands.append(list(validation.command))
    step.logs.insert(0, Log("logs/tvalidator.log", process.log, "tvalidator", shell_status(process.exit_code)))
    attempt.steps["numerics"] = step


def attempt_files(attempt: Attempt) -> dict[str, bytes]:
    """Logs, and the arrays as the simulator reads and writes them."""
    files = {log.name: log.text.encode(errors="replace") for step in attempt.steps.values() for log in step.logs}
    if trial := attempt.trial:
        files |= {f"input{index}.bin": data.tobytes() for index, data in enumerate(trial.fed.values())}
        for index, (name, data) in enumerate((trial.outputs or {}).items()):
            files[f"actual{index}.bin"] = data.tobytes()
            if name in attempt.reference:
                files[f"reference{index}.bin"] = attempt.reference[name].tobytes()
    return files
