"""What `lnnkb difftest` found on drawn graphs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from lnnkb.evidence.differential.compare import MEMORY_TOLERANCE, Contest
from lnnkb.evidence.differential.stretched import LARGE_BYTES

_FORECASTS = ("supported", "unknown", "blocked")


@dataclass
class Tally:
    drawn: int = 0
    large: int = 0
    agreeing: int = 0
    """Drawn graphs of which no version disagrees."""
    tried: int = 0
    packs: int = 0
    verdicts: int = 0
    memory_errors: list[float] = field(default_factory=list)
    runs: Counter[tuple[str, str]] = field(default_factory=Counter)
    supported: Counter[tuple[bool, bool, bool]] = field(default_factory=Counter)
    """By whether the graph was fixed, is large, and broke."""

    def add(self, is_large: bool, contests: list[Contest]) -> None:
        self.drawn += 1
        self.large += is_large
        self.agreeing += not any(contest.disagreement() for contest in contests)
        for contest in contests:
            self.tried += 1
            self.packs += contest.packed.packed
            self.verdicts += contest.verdict_agrees
            self.memory_errors += [] if contest.memory_error is None else [contest.memory_error]
            if contest.simulated:
                self.runs[contest.simulated.outcome, contest.forecast] += 1
            if contest.predicted.verdict == "supported":
                self.supported[contest.case.fixed, is_large, contest.passed_wrongly or not contest.packed.packed] += 1

    def lines(self) -> Iterator[str]:
        errors = self.memory_errors
        close, exact = sum(error <= MEMORY_TOLERANCE for error in errors), errors.count(0)
        yield f"{self.tried} graphs: the packer packs {self.packs} and refuses {self.tried - self.packs}."
        yield f"Pack verdict agrees on {self.verdicts} ({self.verdicts / max(self.tried, 1):.2%})."
        yield f"Shared memory is within {MEMORY_TOLERANCE:.0%} on {close} of {len(errors)}, and exact on {exact}."
        yield from self._run_lines() if self.runs else ()
        yield f"Both agree on {self.agreeing} of {self.drawn} drawn graphs ({self.agreeing / self.drawn:.2%})."

    def _run_lines(self) -> Iterator[str]:
        yield f"{self.runs.total()} graphs were run. What lnnkb said, by what the simulator did:"
        yield " " * 10 + "".join(f"{forecast:>11}" for forecast in _FORECASTS)
        for outcome in ("matched", "ran", "mismatch", "fails"):
            yield f"  {outcome:<8}" + "".join(f"{self.runs[outcome, forecast]:>11}" for forecast in _FORECASTS)
        yield f"{self.large} of the drawn graphs have an input above {LARGE_BYTES} bytes."
        for fixed, label in ((False, "as drawn"), (True, "after `fix`")):
            if kinds := [(large, broke) for *key, large, broke in self.supported.elements() if key == [fixed]]:
                large, broke = map(sum, zip(*kinds, strict=True))
                yield f"{len(kinds)} are supported {label}, {large} of them large; {broke} broke."
