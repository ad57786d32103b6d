"""Which nodes run on the transposed map, where the packer decides that by a beam search over costs."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from lnnkb.graph.model import Node, Tensor

Options = Sequence[tuple[bool, int]]
"""Whether a node is swapped, and what that costs, in the order in which the packer tries them."""


class _Choice(NamedTuple):
    node: Node
    earlier: _Choice | None


class _Path(NamedTuple):
    cost: int
    swapped: Mapping[Tensor, bool]
    """The tensors still in use that exist swapped, and whether each also exists upright."""
    last_choice: _Choice | None


class BeamSearch(NamedTuple):
    """Transposing back costs only at the node that needs it, so a narrow beam can put it off too long."""

    width: int
    swap_cost: int
    restore_cost: int

    def finalists(self, options: Mapping[Node, Options]) -> list[set[Node]]:
        """The swapped nodes of each path that lasts, cheapest first. `options` is in execution order."""
        last_readers = {tensor: node for node in options for tensor in node.reads()}
        beam = [_Path(0, {}, None)]
        for node, choices in options.items():
            spent = {tensor for tensor in node.reads() if last_readers[tensor] is node}
            beam = [self._extend(path, node, swap, cost, spent) for swap, cost in choices for path in beam]
            if len(beam) > self.width:
                beam = sorted(beam, key=lambda path: path.cost)[: self.width]
        return [_swapped_on(path) for path in sorted(beam, key=lambda path: path.cost)]

    def _extend(self, path: _Path, node: Node, swap: bool, cost: int, spent: Collection[Tensor]) -> _Path:
        swapped = dict(path.swapped)
        for tensor in node.reads():
            if not tensor.constant and (tensor not in swapped if swap else swapped.get(tensor) is False):
                swapped[tensor] = True
                cost += self.swap_cost if swap else self.restore_cost
        for tensor in spent:
            swapped.pop(tensor, None)
        for tensor in node.outputs if swap else ():
            swapped[tensor] = tensor.kept_to_end
            cost += self.restore_cost if tensor.kept_to_end else 0
        return _Path(path.cost + cost, swapped, _Choice(node, path.last_choice) if swap else path.last_choice)


def _swapped_on(path: _Path) -> set[Node]:
    chosen, choice = set(), path.last_choice
    while choice:
        chosen.add(choice.node)
        choice = choice.earlier
    return chosen
