"""The accuracy of an export on a test set, and its agreement with the float model."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lnnkb.accuracy.agreement import Agreement, AgreementMeter
from lnnkb.accuracy.counterpart import Counterpart
from lnnkb.accuracy.dataset import LABELS, Dataset, blocks, range_warnings, read_dataset
from lnnkb.accuracy.parting import LayerAgreement, follow_layers, parting_layer
from lnnkb.accuracy.runners import ReferenceRunner, Runner, SimulatorRunner, ToolchainRefusal, results_of
from lnnkb.accuracy.scoring import share_right
from lnnkb.checking import examine_model, is_float, platform_for
from lnnkb.engine.report import FORMAT_VERSION, as_json
from lnnkb.engine.settings import Settings
from lnnkb.engine.state import bind_states
from lnnkb.errors import ToolchainError, UsageError
from lnnkb.gate.flow import settings_for_run
from lnnkb.gate.tools import open_tools
from lnnkb.graph.model import Graph
from lnnkb.graph.reader import read_graph
from lnnkb.reference import NoReferenceError
from lnnkb.toolchain.screen import screen
from lnnkb.toolchain.simulator import find_simulators

REFERENCE, SIMULATOR = "reference", "simulator"
_FOLLOWED_SAMPLES, _FOLLOWED_VALUES = 32, 1 << 23


@dataclass
class Evaluation:
    """Its JSON form is a stable contract: fields may be added, never removed."""

    model: str
    data: str
    platform: str
    computed_by: str = REFERENCE
    samples: int = 0
    calls: int = 1
    """For each sample."""
    accuracy: float | None = None
    min_accuracy: float | None = None
    float_model: str | None = None
    float_accuracy: float | None = None
    agreement: Agreement | None = None
    layers: list[LayerAgreement] = field(default_factory=list)
    parts_at: str | None = None
    warnings: list[str] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        """Without a budget, a model fails only if it has lost the function of the float one."""
        if self.min_accuracy is not None and self.accuracy is not None:
            return self.accuracy >= self.min_accuracy
        return not (self.agreement and self.agreement.lost)

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **as_json(self), "passed": self.passed}


@dataclass(frozen=True)
class Request:
    model: Path
    data: Path
    float_model: Path | None = None
    min_accuracy: float | None = None
    python: Path | None = None
    simulators: tuple[str, ...] = ()
    """Those that the user named, which must be used. One that only the environment names is used if it can be."""


def evaluate_model(
    request: Request, settings: Settings, progress: Callable[[str], None] = lambda _: None
) -> Evaluation:
    graph = read_graph(request.model)
    if is_float(graph, settings.matrix):
        raise UsageError(f"{request.model} is a float model; evaluate Linger's export, and give this one as --float")
    settings = settings.for_model(graph)
    bind_states(graph, settings.states)
    platform = platform_for(graph, settings)
    dataset = read_dataset(request.data, graph, streams=bool(graph.states or settings.options.isstream))
    if request.min_accuracy is not None and dataset.labels is None:
        raise UsageError(f"a least accuracy needs labels, and {request.data} has no array named {LABELS}")
    result = Evaluation(str(request.model), str(request.data), platform, samples=dataset.samples, calls=dataset.calls)
    result.min_accuracy, result.warnings = request.min_accuracy, list(range_warnings(dataset, graph))
    reference = ReferenceRunner(graph, platform)
    other = Counterpart(request.float_model, graph, platform) if request.float_model else None
    runner = _runner(request, settings, graph, result, progress) or reference
    _score(result, runner, other, graph, dataset, progress)
    if other:
        progress("following the layers")
        result.float_model = str(request.float_model)
        _follow(result, reference, other, dataset)
    elif dataset.labels is None:
        result.warnings.append(f"There is nothing to score: add {LABELS} to the data, or name the float model.")
    return result


def _runner(
    request: Request, settings: Settings, graph: Graph, result: Evaluation, progress: Callable[[str], None]
) -> Runner | None:
    """The simulator's, if there is one."""
    named = find_simulators(request.simulators, {})
    if named and result.platform not in named:
        result.warnings.append(f"No --simulator is for {result.platform}.")
    if result.platform in find_simulators(request.simulators):
        progress("packing the model")
        try:
            runner = _on_simulator(request, settings, graph, result.platform)
            result.computed_by = SIMULATOR
            return runner
        except (ToolchainRefusal, ToolchainError, UsageError) as error:
            if result.platform in named:
                raise
            result.warnings.append(f"The simulator was not used, since {error}.")
    if settings.options.isstream:
        raise UsageError("the packer makes the states of --isstream, so this needs the simulator")
    report = examine_model(request.model, settings).report
    if rules := list(dict.fromkeys(finding.rule for finding in report.errors())):
        result.warnings.append(
            f"This is what the graph means, but with Thinker {report.toolchain} it is blocked by {', '.join(rules)}. "
            "See `lnnkb check`, and evaluate what `lnnkb fix` writes."
        )
    return None


def _on_simulator(request: Request, settings: Settings, graph: Graph, platform: str) -> Runner:
    screen(graph)
    with open_tools(settings.matrix, request.python, request.simulators) as tools:
        if tools.packer is None:
            raise ToolchainError(f"the simulator needs {tools.without_packer}")
        options = settings_for_run(request.model, settings, tools).options
        packed = tools.packer.pack(request.model, platform, options.arguments(), tools.seconds)
    if packed.package is None:
        raise ToolchainRefusal(f"tpacker {tools.version} refuses the model ({packed.reason}); see `lnnkb check`")
    return SimulatorRunner(graph, packed.package, tools.simulators[platform], tools.seconds)


def _score(
    result: Evaluation,
    runner: Runner,
    other: Counterpart | None,
    graph: Graph,
    dataset: Dataset,
    progress: Callable[[str], None],
) -> None:
    right, meter, scored = np.zeros(2), AgreementMeter(), results_of(graph)[0]
    held = max(runner.values_held(dataset.inputs), other.values_held(dataset.inputs) if other else 0)
    for rows in blocks(dataset, held):
        progress(f"sample {rows.start + 1} of {dataset.samples}")
        found = runner.run(inputs := dataset.take(rows))
        sides = [found]
        if other:
            sides.append(wanted := other.run(inputs, like=found))
            meter.add(*([y.reshape(-1, *y.shape[2:]) for y in side] for side in (wanted, found)))
            meter.add_choices(wanted[0][:, -1], found[0][:, -1])
        if dataset.labels is not None:
            right[: len(sides)] += [share_right(side[0][:, -1], dataset, rows, scored) for side in sides]
    result.agreement = meter.result() if other else None
    if dataset.labels is not None:
        result.accuracy = float(right[0] / dataset.samples)
        result.float_accuracy = float(right[1] / dataset.samples) if other else None


def _follow(result: Evaluation, reference: ReferenceRunner, other: Counterpart, dataset: Dataset) -> None:
    count = min(_FOLLOWED_SAMPLES, dataset.samples, max(_FOLLOWED_VALUES // other.values_held(dataset.inputs), 1))
    inputs = dataset.take(np.linspace(0, dataset.samples - 1, count).astype(int))
    try:
        result.layers = follow_layers(reference, inputs, other.runner, other.renamed(inputs))
        result.parts_at = parting_layer(result.layers)
    except NoReferenceError as error:
        result.warnings.append(f"The layers were not compared, since there is {error}.")
