"""What `query` adds to a report. It is plain data, which the terminal and the site both show."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from lnnkb.engine.report import Report
from lnnkb.engine.steps import adapt_step
from lnnkb.repair.result import Mending

Answer = Literal["yes", "conditional", "after-fix", "no"]
Fate = Literal["works", "after-fix", "fails", "unknown"]
ANSWERS: dict[Answer, str] = {
    "yes": "yes",
    "conditional": "yes, within limits",
    "after-fix": "only after `lnnkb fix`",
    "no": "no",
}
FATES: dict[Fate, str] = {"works": "works", "after-fix": "after fix", "fails": "fails", "unknown": "not proven"}


@dataclass(slots=True)
class ShownLimit:
    of: str
    """A parameter of the layer, or a word such as `input`."""
    says: str
    rule: str


@dataclass(slots=True)
class Defect:
    rule: str
    stage: str
    says: str
    advice: str


@dataclass(slots=True)
class TriedCall:
    """A call that went through the pipeline on this chip and release."""

    call: str
    inputs: list[list[int]]
    fate: Fate
    defects: list[Defect] = field(default_factory=list)
    approximate: bool = False
    """Whether `lnnkb fix` needs `--approximate` for it."""
    keeps_function: bool = False
    """For a replacement: whether it computes the same, so that nothing has to be retrained."""
    adaptation: str = ""
    """What `lnnkb.torch.adapt` would do about its first fault."""
    adaptation_grade: str = ""


@dataclass(slots=True)
class NamedFamily:
    family: str
    summary: str
    docs: str
    command: str
    """One that sizes it, for an example of an input."""


@dataclass(slots=True)
class QueryReport(Report):
    chip: str = ""
    """The platform with its name on the box, such as `arcs (LS26)`."""
    answer: Answer | None = None
    """For a bare name."""
    layer: str | None = None
    """The PyTorch name that is answered; None for an operator that is asked about as a node."""
    limits: list[ShownLimit] = field(default_factory=list)
    """What the designer has to keep to."""
    uses: list[TriedCall] = field(default_factory=list)
    """For a bare name its ordinary uses, and for a call that call."""
    fix: Mending | None = None
    """For a blocked call that `lnnkb fix` mends."""
    instead: list[TriedCall] = field(default_factory=list)
    """The nearest calls that work, the best first."""
    example: TriedCall | None = None
    """A call to start one's own question from."""
    family: NamedFamily | None = None
    """For the name of an architecture, the nearest that `lnnkb design` has."""


def answer_words(report: QueryReport) -> str:
    """A bare name's answer for people. Where no use is proven to work, it does not begin with a yes."""
    fates = {use.fate for use in report.uses}
    proven = "works" in fates if fates else not report.missing and report.nodes[0].evidence == "matched"
    if (
        report.answer == "after-fix"
        and fates
        and all(use.approximate for use in report.uses if use.fate == "after-fix")
    ):
        return "only after `lnnkb fix --approximate`"
    return ANSWERS[report.answer] if report.answer and (proven or report.answer != "conditional") else "not proven"


def fate_words(use: TriedCall) -> str:
    return FATES[use.fate] + " --approximate" * use.approximate


def ways_out(report: QueryReport) -> Iterator[tuple[TriedCall | None, str]]:
    """For the first blocked use, cheapest first: a call to write instead and what that means, or else a sentence."""
    use = next((use for use in report.uses if use.fate in ("fails", "after-fix")), None)
    if use is None:
        return
    mended = use.fate == "after-fix"
    if use.adaptation_grade == "exact" or (use.adaptation and not mended):
        yield None, adapt_step(use.adaptation, use.adaptation_grade)
    keeps_weights = mended or use.adaptation_grade == "exact"
    changes = "another function, for a network that is not trained yet" if keeps_weights else "needs retraining"
    for other in report.instead:
        after = f", and run `lnnkb fix{' --approximate' * other.approximate}`" * (other.fate == "after-fix")
        yield other, f"{after}; {'the same function' if other.keeps_function else changes}"
