"""What was observed of a node, and the rule that it breaks, as one sentence."""

import re
from collections.abc import Mapping

from lnnkb.records.matrix import Matrix

_PHRASES = {
    "graph.open_dims": "no value is given for {}",
    "graph.platform": "the graph's platform is {}",
    "graph.share_mem_bytes": "the shared memory needed is {}",
    "graph.psram_bytes": "the PSRAM needed is {}",
    "graph.psram_buffer_bytes": "the tensors in PSRAM take {}",
    "graph.table_bytes": "the tables take {}",
    "min(target.share_mem_bytes, options.ramsize)": "the capacity is {}",
    "len(inputs)": "it has {} inputs",
    "len(outputs)": "it has {} outputs",
    "min(w.values)": "the smallest weight is {}",
    "max(w.values)": "the largest is {}",
    "workspace_room": "there is room for {}",
    "workspace_end": "the planned memory ends after {}",
    "graph.depth": "{} nodes follow one another",
    "graph.loss": "the export has {}",
    "beyond_measured[0]": "{}",
}
_TENSORS = {"x": "the input", "y": "the output", "w": "the weight tensor", "b": "the second input", "bias": "the bias"}
_TENSOR_PHRASES = {
    "dtype": "is {}",
    "shape": "is {}",
    "rank": "has {} dimensions",
    "size": "has {} elements",
    "scale": "has the scale {}",
    "memory": "lies in {}",
    "true_shape": "should be {}",
}
_MOST_FACTS = 3
"""More would bury the rule; JSON has them all."""


def observation(observed: Mapping[str, str]) -> str:
    """`{"x.dtype": "int16", "x.rank": "4"}` as `the input is int16 and has 4 dimensions`."""
    clauses: dict[str, list[str]] = {}
    for expression, value in list(observed.items())[:_MOST_FACTS]:
        subject, predicate = _clause(expression)
        shown = f"[{value.replace('x', ', ')}]" if expression == "pads" and "x" in value else value
        clauses.setdefault(subject or expression, []).append(predicate.format(shown))
    return ", ".join(
        f"{subject} {' and '.join(predicates)}" if subject not in observed else predicates[0]
        for subject, predicates in clauses.items()
    )


def _clause(expression: str) -> tuple[str, str]:
    """A tensor that several facts may share as their subject, and the rest with a place for the value."""
    owner, _, fact = expression.partition(".")
    if expression in _PHRASES:
        return "", _PHRASES[expression]
    if owner in _TENSORS and fact in _TENSOR_PHRASES:
        return _TENSORS[owner], _TENSOR_PHRASES[fact]
    if owner == "options":
        return "", f"--{fact} is {{}}"
    if size := re.fullmatch(r"(\w+)_bytes", expression):
        return "", f"the {size[1].replace('_', ' ')} size is {{}} bytes"
    if re.fullmatch(r"\w+_limit", expression):
        return "", "the limit is {}"
    return "", f"{expression.replace('{', '{{').replace('}', '}}')} is {{}}"


def requirement(says: str, observed: Mapping[str, str], matrix: Matrix) -> str:
    """The rule's sentence, to go on from the observation. What that has just named is `it`."""
    subjects = {name.partition(".")[0] for name in observed}
    if (derived := re.match(r"(?:Attribute|Tensor) (\w+) must ", says)) and subjects == {derived[1]}:
        rest = says[derived.end() :]
        return f"it must {rest if 'missing' in observed.values() else rest.removeprefix('be present and ')}"
    word = says.partition(" ")[0].rstrip(",:").removesuffix("'s")
    is_name = word in matrix.op_types or word in ("Linger", "Thinker") or not word.istitle()
    return says if is_name else says[0].lower() + says[1:]
