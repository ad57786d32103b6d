from __future__ import annotations

from typing import Any, Literal

from lnnkb.records.models.base import Id, Name, Record
from lnnkb.records.part import Derived, Folded, Part
from lnnkb.records.terms import Level, TrialOutcome


class ModuleProbe(Part):
    """A small module that has the fault. Its Python is shown on the site, and only the project's own tools run it."""

    id: Id
    layers: dict[Name, str] = {}
    """Modules by name, such as `m: nn.GELU()`."""
    forward: str
    """An expression in `x`, `state`, the layers, `torch`, `nn` and `F`."""
    input: list[int]
    state: list[int] = []
    """The shape of a second input."""
    around: Literal["convolution", "linear", "before", "behind", "none"] = "convolution"
    """The layers that it stands between; or only a layer before or behind it."""
    platforms: list[str] = []
    """Where it has the fault. Empty means on every platform that has a runtime."""


class Replacement(Part):
    """Calls for which an adaptation is offered as the next step."""

    of: list[str]
    """Layers, each by any of its names."""
    when: str = ""
    """An expression over the layer's parameters, `x_shape` and `y_shape`."""
    by: str = ""
    """What to write by hand, if one line says it. It may read the layer's parameters, its input `x` and the shape of
    its output `y`, and it is shown only where it works."""


class Adaptation(Record):
    """One way to write a PyTorch call otherwise. `lnnkb.torch.adapt` makes those that have a function."""

    adaptation: Id
    summary: str
    grade: Literal["exact", "substitution"]
    """`exact` keeps the module's function; a `substitution` is made only with `retrain=True`."""
    cost: str = ""
    removes: list[str] = []
    """Ids of the rules that call for it, or globs of them. Compiling spells the globs out."""
    unless_repaired: list[str] = []
    """Rules that call for it only where `lnnkb fix` has no exact repair."""
    replaces: list[Replacement] = []
    """Without any, it fits only in some surroundings: `adapt` tries it, and no answer promises it. A substitution is
    made for these calls alone."""
    order: int = 100
    """The lowest is tried first, on the whole module."""
    function: Name | None = None
    """The function in lnnkb.torch.edits that makes the change."""
    constants: dict[Name, Any] = {}
    probes: list[ModuleProbe] = []

    digest: Derived[str] = ""
    evidence: Derived[dict[str, Level]] = {}
    """Its weakest probe's level, by `RELEASE/PLATFORM`."""


class Trial(Part):
    adaptation: str
    probe: str
    digest: str
    """Of the adaptation's function, grade, constants and probes when it was tried."""
    linger: str
    release: str
    platform: str
    before: TrialOutcome
    """What became of the probe as it is."""
    after: TrialOutcome
    """And once adapted."""


class Trials(Record):
    """What Linger, `lnnkb fix`, the packer and the simulator made of the adaptations' probes. Never edited by hand."""

    format_version: Folded[Literal[2]]  # type: ignore[assignment]
    trials: list[Trial]
