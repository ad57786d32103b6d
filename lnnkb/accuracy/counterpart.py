"""The model that an export is compared with: its float model, or the export before a repair."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from lnnkb.accuracy.runners import Inputs, ReferenceRunner, results_of
from lnnkb.errors import UsageError
from lnnkb.graph.model import Graph, Tensor
from lnnkb.graph.reader import read_graph
from lnnkb.graph.upgrade import upgraded
from lnnkb.reference.values import Array


class Counterpart:
    """Inputs and outputs pair up by their names if these are the same, and otherwise in order."""

    def __init__(self, path: Path, export: Graph, platform: str) -> None:
        self.path, graph = path, read_graph(path)
        graph = upgraded(graph)[0] if graph.source else graph
        self._inputs = self._paired(export.inputs, graph.inputs, "inputs")
        outputs = self._paired(export.outputs, graph.outputs, "outputs")
        for tensor in export.inputs:
            own = self._inputs[tensor.name]
            sizes = zip(own.shape or (), tensor.shape or (), strict=False)
            if (
                own.shape
                and tensor.shape
                and (len(own.shape) != len(tensor.shape) or any(a and b and a != b for a, b in sizes))
            ):
                found = f"{list(own.shape)}, and the export as {list(tensor.shape)}"
                raise UsageError(f"{path} takes {own.name} as {found}; export both with the same example")
            own.shape = tensor.shape
        graph.states = {self._inputs[fed].name: outputs[kept].name for fed, kept in export.states.items()}
        self._order = [results_of(graph).index(outputs[tensor.name]) for tensor in results_of(export)]
        self.runner = ReferenceRunner(graph, platform)

    def renamed(self, inputs: Inputs) -> Inputs:
        return {self._inputs[name].name: values for name, values in inputs.items()}

    def values_held(self, inputs: Inputs) -> int:
        return self.runner.values_held(self.renamed(inputs))

    def run(self, inputs: Inputs, like: Sequence[Array]) -> list[Array]:
        """In the order and the shapes of the export's outputs."""
        outputs = self.runner.run(self.renamed(inputs))
        pairs = [(outputs[index], other) for index, other in zip(self._order, like, strict=True)]
        for own, other in pairs:
            if own.size != other.size:
                raise UsageError(
                    f"{self.path} gives {list(own.shape[2:])} where the export gives {list(other.shape[2:])}"
                )
        return [own.reshape(other.shape) for own, other in pairs]

    def _paired(self, theirs: list[Tensor], own: list[Tensor], role: str) -> dict[str, Tensor]:
        if len(own) != len(theirs):
            raise UsageError(f"{self.path} has {len(own)} {role}, and the export has {len(theirs)}")
        by_name, names = {tensor.name: tensor for tensor in own}, [tensor.name for tensor in theirs]
        return by_name if {*by_name} == {*names} else dict(zip(names, own, strict=True))
