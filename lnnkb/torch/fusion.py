"""Which batch norms `linger.trace_layers` fuses into a convolution, and what it changes by that.

It pairs two modules that run one after the other if the tensor between them has one `id`. It asks neither what else the
batch norm's class does, nor who else reads the tensor, nor whether Python has given a freed tensor's id to another.
"""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

from torch import nn

from lnnkb.torch.program import Call, Program, Scope, Value, values_in

_NORM_OF: dict[type[nn.Module], type[nn.BatchNorm1d | nn.BatchNorm2d]] = {
    **dict.fromkeys((nn.Conv1d, nn.ConvTranspose1d), nn.BatchNorm1d),
    **dict.fromkeys((nn.Conv2d, nn.ConvTranspose2d), nn.BatchNorm2d),
}
_WATCHED = (*_NORM_OF, nn.BatchNorm1d, nn.BatchNorm2d, nn.ReLU, nn.Sigmoid, nn.Linear)
_DEFAULT_EPS = nn.BatchNorm1d(1).eps


@dataclass(frozen=True)
class Fusion:
    convolution: Call
    norm: Call
    swallowed: list[Call]
    """All that the batch norm's module does."""
    marks: frozenset[str]

    @property
    def certain(self) -> bool:
        return "across" not in self.marks


def foresee_fusions(program: Program) -> list[Fusion]:
    inside: dict[Scope, list[Call]] = {}
    ending: dict[Scope, None] = {}
    for call in program.calls:
        for scope in call.scope.lineage():
            if isinstance(scope.module, _WATCHED) and not scope.dissolved:
                inside.setdefault(scope, []).append(call)
                ending.pop(scope, None)
                ending[scope] = None
    # A batch norm that holds an nn.ReLU ends after it, and is then not next to its convolution.
    position, readers = {call: index for index, call in enumerate(program.calls)}, program.readers
    fusions = []
    for first, second in pairwise(ending):
        norm = next((call for call in inside[second] if call.name == "batch_norm"), None)
        if norm is None or not isinstance(second.module, _NORM_OF.get(type(first.module), ())):
            continue
        convolution, marks = inside[first][-1], set()
        chain = _same_tensor(values_in(second.args)[0])
        if convolution.y not in chain:
            between = program.calls[position[convolution] + 1 : position[inside[second][0]]]
            if sum(not call.in_place and not call.y.constant and "dropout" not in call.name for call in between) < 2:
                continue  # the convolution's result is still alive when the next tensor is made
            marks.add("across")
        elif any(len(readers.get(value, ())) > 1 for value in chain):
            marks.add("forked")
        if any("dropout" not in call.name for call in inside[second] if call is not norm):
            marks.add("subclass")
        if norm["weight"] is None or norm["running_mean"] is None:
            marks.add("incomplete")
        if norm["eps"] != _DEFAULT_EPS:
            marks.add("own-eps")
        fusions.append(Fusion(convolution, norm, inside[second], frozenset(marks)))
    return fusions


def _same_tensor(value: Value) -> list[Value]:
    """The value, and those before it that are the same Python object in eval mode."""
    chain = [value]
    while (call := chain[-1].producer) and ("dropout" in call.name or call.name == "contiguous"):
        chain.append(call.x)
    return chain
