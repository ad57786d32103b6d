"""What `lnnkb verify` found."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from lnnkb.evidence.drift import drifts
from lnnkb.evidence.examine import Measurement
from lnnkb.evidence.verify import Verification


def run_lines(outcome: Verification, release: str, *, check: bool) -> Iterator[str]:
    yield from _problems(outcome)
    if moved := drifts(outcome.measurements):
        yield "Drift:"
        yield from (f"  {drift.platform} · {drift.rule}: {drift.direction}; {drift.seen}" for drift in moved)
    yield from _memory_section(outcome)
    yield _tally(release, outcome.measurements)
    if outcome.not_rerun:
        lacking = ", ".join(sorted({job.platform for job in outcome.not_rerun}))
        checked = "; they were only checked for staleness" if check else ""
        yield f"{len(outcome.not_rerun)} simulator results were not rerun (no --simulator for {lacking}){checked}."
    causes = Counter(measured.lacks for measured in outcome.unmeasured)
    yield from (f"{count} results stay unmeasured, because {cause}." for cause, count in causes.items())
    if not check:
        yield f"Wrote {len(outcome.written)} evidence files."


def replay_lines(outcome: Verification, *, wrote: bool) -> Iterator[str]:
    yield from _problems(outcome)
    yield from _memory_section(outcome)
    by_release: dict[str, list[Measurement]] = defaultdict(list)
    for measured in outcome.measurements:
        by_release[measured.job.release].append(measured)
    yield from (_tally(release, measurements) for release, measurements in by_release.items())
    if wrote:
        yield f"Wrote {len(outcome.written)} evidence files."
    elif stale := sum(one.job.level == "stale" and not one.disagreements for one in outcome.measurements):
        yield f"{stale} results of edited rules agree, but count as stale until you add --update."


def as_json(outcome: Verification, release: str | None, *, recorded: bool) -> dict[str, Any]:
    return {
        "format_version": 1,
        "toolchain": release,
        "recorded": recorded,
        "measured": len(outcome.measurements),
        "not_rerun": len(outcome.not_rerun),
        "drift": [vars(drift) for drift in drifts(outcome.measurements)],
        "problems": _problems(outcome),
        "memory": _merged(outcome.measurements, lambda measured: measured.memory),
        "written": [str(path) for path in outcome.written],
    }


def _problems(outcome: Verification) -> list[str]:
    return [*_merged(outcome.measurements, lambda measured: measured.disagreements), *outcome.stored_problems]


def _memory_section(outcome: Verification) -> Iterator[str]:
    if lines := _merged(outcome.measurements, lambda measured: measured.memory):
        yield "Memory figures and shapes that differ; the limits of these rules are not in doubt:"
        yield from (f"  {line}" for line in lines)


def _merged(measurements: list[Measurement], faults: Callable[[Measurement], Iterable[str]]) -> list[str]:
    """A fault that several releases show is said once."""
    releases: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for measured in measurements:
        for fault in faults(measured):
            releases[str(measured.job), fault][measured.job.release] = None
    several = len({measured.job.release for measured in measurements}) > 1
    return [
        f"{job} with Thinker {', '.join(names)}: {fault}" if several else f"{job}: {fault}"
        for (job, fault), names in releases.items()
    ]


def _tally(release: str, measurements: list[Measurement]) -> str:
    agreeing = sum(not measured.disagreements for measured in measurements)
    return f"Thinker {release}: {agreeing} of {len(measurements)} results agree with the records."
