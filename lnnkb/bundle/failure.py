"""What makes two failures the same, and the search for a smaller or nameless model that has it."""

from __future__ import annotations

import gc
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lnnkb.bundle.redact import redact, rename_options
from lnnkb.bundle.reduce import Cutter, shrink
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Settings
from lnnkb.errors import LnnkbError, UsageError
from lnnkb.gate.attempt import Attempt, run_attempt
from lnnkb.gate.inputs import Given
from lnnkb.gate.tools import Tools
from lnnkb.graph.model import Graph, Node
from lnnkb.graph.reader import read_graph
from lnnkb.graph.writer import to_proto
from lnnkb.reference import NoReferenceError, evaluate
from lnnkb.reference.values import Array
from lnnkb.triage.locate import Subject
from lnnkb.triage.reading import LogReader

# Sizes, addresses and the index of a node change with the cut; a status code or a source line does not.
_INCIDENTAL = re.compile(r"(?<!code :)(?<!ret = )(?<!ret=)(?<!status )(?<!\.[ch]:)\b\d+\b")
_REDACTION_SEEDS = range(3)


class Failure:
    def __init__(self, original: Attempt, settings: Settings, tools: Tools) -> None:
        assert original.failed_stage
        self._original, self._stage, self._settings = original, original.failed_stage, settings
        self._tools = replace(tools, validator=None)  # starting Linger for each trial would take minutes
        self._reader = LogReader(settings)
        self._words = self._words_of(original)

    def _words_of(self, attempt: Attempt) -> str | None:
        if attempt.failed_stage != self._stage:
            return None
        if self._stage == "numerics":
            return "differs"
        match = self._reader.read(attempt.steps[self._stage].logs[-1]).match
        return f"{match.groups.get('op', '')} {match.event.text}" if match else attempt.steps[self._stage].detail

    def _recurs(self, graph: Graph, options: PackerOptions, given: Given, names: dict[str, str]) -> Attempt | None:
        if any(isinstance(value, Graph) for node in graph.nodes for value in node.attributes.values()):
            return None  # control flow cannot be written back
        gc.collect()  # the graphs of earlier trials hold their weights
        attempt = Attempt(to_proto(graph, "model"), self._original.platform, options, given)
        attempt.psram_bytes = self._original.psram_bytes
        try:
            words = self._words_of(run_attempt(attempt, self._tools, through=self._stage))
        except LnnkbError:
            return None
        wanted = renamed = self._words or ""
        for old in sorted((name for name in names if name in wanted), key=len, reverse=True):
            renamed = re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", names[old], renamed)
        same = words is not None and _INCIDENTAL.sub("", words) in {_INCIDENTAL.sub("", it) for it in (wanted, renamed)}
        return attempt if same else None

    def reduced(self, path: Path, suspect: str | None, seconds: float) -> tuple[Attempt, bool]:
        """The smallest failing model that was found, and whether the search ended in time."""
        best = self._original
        graph = read_graph(best.model)
        cutter, values = Cutter(graph, Subject(path, self._settings).analysis.loaded), self._values(graph)

        def fails(nodes: Sequence[Node]) -> bool:
            nonlocal best
            if not (part := cutter.cut(nodes, needs_constant=False)):
                return False
            given = _inputs_of(part, values)
            found = self._recurs(part, best.options, given, {})
            if not found and not any(tensor.constant for tensor in part.tensors()):
                anchored = cutter.cut(nodes, needs_constant=True)
                found = self._recurs(anchored, best.options, given, {}) if anchored else None
            if found and len(found.model.graph.node) < len(best.model.graph.node):
                best = found
            return found is not None

        start = next((node for node in cutter.nodes if node.name == suspect), None)
        finished = shrink(cutter.nodes, start, fails, seconds)[1]
        return best, finished

    def _values(self, graph: Graph) -> dict[str, Array]:
        """Every tensor's value for the user's inputs, since the failure may depend on them."""
        trial = self._original.trial
        try:
            values = evaluate(graph, trial.fed) if trial and self._original.given else {}
        except NoReferenceError:
            return {}
        return {name: value.data for name, value in values.items()}

    def redacted(self, attempt: Attempt) -> tuple[Attempt, bool]:
        """The same failure on random weights and inputs, and whether single-value constants had to stay."""
        for keep_scalars in (False, True):
            for seed in _REDACTION_SEEDS:
                names = redact(graph := read_graph(attempt.model), seed, keep_scalars)
                if found := self._recurs(graph, rename_options(attempt.options, names), {}, names):
                    return found, keep_scalars
        raise UsageError("the failure does not survive other weights, inputs and names, so no redacted bundle was made")


def _inputs_of(part: Graph, values: dict[str, Array]) -> Given:
    """An input that the cut made holds the steps of the tensor that its Quant stands in for."""
    stands_for = {it.inputs[0].name: it.outputs[0].name for it in part.nodes if it.op_type == "Quant" and it.inputs[0]}
    found = {it.name: values.get(it.name, values.get(stands_for.get(it.name, ""))) for it in part.inputs}
    given = {name: data for name, data in found.items() if data is not None}
    return given if len(given) == len(found) else {}
