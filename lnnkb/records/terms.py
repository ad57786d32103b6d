"""The fixed terms of a support claim."""

from functools import cache
from typing import Final, Literal, get_args

Stage = Literal["export", "pack", "run", "numerics"]
PathKind = Literal["end-to-end", "decomposition", "fusion-only", "definition-only"]
TrialOutcome = Literal["not-exported", "refused", "packed", "fails", "mismatch", "matched"]
Level = Literal["stale", "contradicted", "none", "source", "packed", "ran", "matched"]
ProbeOutcome = Literal["refused", "packed", "fails", "ran", "mismatch", "matched"]
ProbeSide = Literal["accept", "reject"]

FORMAT_VERSION: Final = 3
"""Of the records that people write."""
EVIDENCE_VERSION: Final = 2
"""Of the evidence and the trials, which lnnkb writes."""

STAGES: tuple[Stage, ...] = get_args(Stage)
LEVELS: tuple[Level, ...] = get_args(Level)
"""Weakest first."""

LEVEL_OF_STAGE: dict[Stage, Level] = {"export": "source", "pack": "packed", "run": "ran", "numerics": "matched"}
"""What a measurement of each stage is called."""

GRAPH, NODE, UNRECORDED = "Graph", "Node", "Unrecorded"
"""Records that stand for the whole graph, for every node, and for an operator that has no record."""
NO_RUNTIME = "no-runtime"
"""The id of the claim that stands in for the others on a platform that nothing can execute for."""
REPAIR = "repair"
"""Stands where an operator would in the id of a repair's probe."""

LINGER = "Linger"
"""The export record that speaks of every construct."""

CONSTRUCT_MARKS = {
    "quantized": "An operand comes from a layer that Linger quantized.",
    "all-quantized": "Every operand does, or is a plain number.",
    "on-input": "It reads a model input directly.",
    "requantized": "Linger lost track of its integer result, and a later layer quantizes that again.",
    "function": "It was called as a function, not through a module of its own.",
    "guessed": "The float graph does not tell how it was spelled.",
    "batch-norm": "A batch norm follows it and is fused into it.",
    "same-padding": "It was given padding='same'.",
    "padding-mode": "It was given a padding_mode other than zeros.",
    "adaptive": "A pool that was given an output size.",
    "shared": "Its module has been called before.",
    "bmm": "A product of two computed tensors of rank 3, unless it is known to be torch.matmul.",
    "gate": "The product of a tensor and its own sigmoid.",
    "tanh-form": "A GELU with approximate='tanh'.",
    "nested": "One of the concatenations of two that a longer one is taken for.",
    "stack": "A concatenation that another function than torch.cat wrote.",
    "chunk": "One part of a chunk.",
    "unary-reader": "A node with a single input reads its result.",
    "initial-state": "A recurrent layer that is given a computed state.",
    "cell-read": "An LSTM whose final cell state is used.",
    "subclass": "Its module's class derives from PyTorch's own, or a fused batch norm's does more than normalise.",
    "keywords": "It was given a keyword argument that Linger's stand-in for the function does not take.",
    "no-mode": "An F.pad without a mode.",
    "no-dim": "A softmax without a dim.",
    "method": "A matrix product written as `@` or as a method.",
    "in-place": "It overwrites its operand, as with inplace=True.",
    "unfollowed": "A spelling for which Linger has no stand-in, such as torch.chunk or x.T.",
    "unflatten": "A reshape written as unflatten.",
    "uneven": "An adaptive pool whose output size does not divide its input size.",
    "in-container": "The forward method of a Sequential, ModuleList or ModuleDict calls it.",
    "strands": "Linger lost track of its integer result, and so leaves an operation on that in float.",
    "mixed-calls": "A layer that is given a float tensor here, and a quantized one in a later call.",
    "disabled": "Its module is named in disable_submodel.",
    "input-again": "It quantizes a model input, or a part of one, that another layer has quantized already.",
    "forked": "A fused batch norm whose convolution has other readers too.",
    "across": "A batch norm that may be fused into a convolution from which other operations part it.",
    "incomplete": "A fused batch norm without weights or without statistics.",
    "own-eps": "A fused batch norm with another eps than the default.",
    "read-again": "It works in place, and its result is read by the name of its operand.",
    "hooked": "A hook of its module changes its input or its result.",
    "computed-weights": "A hook computes its weights, as weight_norm, spectral_norm and pruning do.",
    "by-keyword": "Its module is given its input by keyword, or a further argument.",
    "second-name": "Its module is held under two names.",
    "behind-float": "Its operands come from an operation that Linger leaves in float, and that a repair may mend.",
    "unfold": "A part of an unfold.",
    "through-view": "It works in place, and its result is read through another view of the same memory.",
    "unlike-ranges": "Its module is called several times, and one call gives far larger values than the others.",
    "idle-cast": "A cast or a move that leaves the tensor as it is.",
    "relu": "An nn.ReLU for which trace_layers sets the scale of the layer before it.",
    "unlike-calls": "One of a pair of modules is also called without the other.",
    "internal": "Linger writes it as part of another construct.",
}


def at_least(level: Level, floor: Level) -> bool:
    return LEVELS.index(level) >= LEVELS.index(floor)


@cache  # one object for each key keeps the compiled matrix small
def evidence_key(release: str, platform: str) -> str:
    return f"{release}/{platform}"
