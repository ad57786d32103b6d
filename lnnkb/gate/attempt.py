"""One pass of a model through the real toolchain: pack, run, compare."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from lnnkb.engine.options import PackerOptions
from lnnkb.evidence.simulate import SimulationResult, Trial, simulate
from lnnkb.gate import comparison
from lnnkb.gate.inputs import Given, fit_inputs
from lnnkb.gate.tools import Tools
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import read_graph
from lnnkb.records.terms import Stage
from lnnkb.reference.values import Array
from lnnkb.toolchain.package import read_interface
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
    steps: dict[Stage, Step] = field(default_factory=dict)
    packed: PackResult | None = None
    trial: Trial | None = None
    reference: dict[str, Array] = field(default_factory=dict)
    """What the package's outputs should be."""
    compared_with: str = ""
    notes: list[str] = field(default_factory=list)

    @property
    def failed_stage(self) -> Stage | None:
        return next((stage for stage, step in self.steps.items() if step.status == "fail"), None)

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
    inputs = fit_inputs(attempt.given, graph, read_interface(packed.package)) if attempt.given else None
    try:
        result = simulate(attempt.model, packed, simulator, inputs=inputs, timeout=tools.timeout)
    except IncompleteSimulatorError as error:
        return attempt.stop(f"a complete simulator; {error}")
    assert result.trial
    attempt.trial, attempt.steps["run"] = result.trial, _run_step(result.trial)
    if result.outcome == "fails":
        return attempt.stop("the simulator's outputs")
    attempt.reference, attempt.compared_with = comparison.reference_outputs(graph, result.trial), OWN_REFERENCE
    attempt.steps["numerics"] = _reference_step(result)
    if tools.validator:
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
    run, tool = trial.run, Path(trial.run.command[0]).name
    silent = not run.ran and run.process.exit_code == 0
    text = run.process.log + ("\nno complete output\n" if silent else "")
    log = Log(f"logs/{tool}.log", text, tool, shell_status(run.process.exit_code))
    command = ["env", f"LD_LIBRARY_PATH={Path(run.command[0]).parent}", *run.command]
    return Step("pass" if run.ran else "fail", run.reason or f"{tool} wrote every output", [command], [log])


def _reference_step(result: SimulationResult) -> Step:
    if result.outcome == "mismatch":
        return _mismatch(f"the reference: {result.detail}")
    if result.outcome == "matched":
        return Step("pass", f"the outputs agree with {OWN_REFERENCE}")
    return Step("inconclusive", f"nothing was proven: {result.detail}")


def _mismatch(words: str) -> Step:
    detail = f"the simulator differs from {words}"
    return Step("fail", detail, logs=[Log("logs/comparison.log", f"{detail}\n")])


def _ask_linger(attempt: Attempt, graph: Graph, tools: Tools, simulator: Simulator) -> None:
    """Where Linger computes every output, its word replaces the reference's."""
    trial, own = attempt.trial, attempt.steps["numerics"]
    assert tools.validator and trial and trial.run.outputs and attempt.packed and attempt.packed.package
    names, outputs = [tensor.name for tensor in graph.inputs], trial.run.outputs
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
        attempt.notes.append("Linger did not compute every output (logs/tvalidator.log), so the reference decides.")
    elif found := comparison.difference(wanted, outputs):
        first = comparison.first_to_differ(graph, validation)
        step = _mismatch("Linger" + (f", first at tensor '{first}'" if first else "") + f": {found}")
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
        for index, (name, data) in enumerate((trial.run.outputs or {}).items()):
            files[f"actual{index}.bin"] = data.tobytes()
            if name in attempt.reference:
                files[f"reference{index}.bin"] = attempt.reference[name].tobytes()
    return files
