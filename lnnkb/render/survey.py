"""The account that `lnnkb toolchain measure` ends with."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from lnnkb.evidence.survey.overlay import Difference, DifferenceKind
from lnnkb.evidence.verify import Verification
from lnnkb.render.summary import some

_SHOWN = 12


def survey_lines(
    name: str, base: str, differences: Sequence[Difference], outcome: Verification, folder: Path
) -> Iterator[str]:
    def of(kind: DifferenceKind) -> list[Difference]:
        return [difference for difference in differences if difference.kind == kind]

    yield f"Thinker {name}: {len(outcome.measurements)} results were compared with the records of {base}."
    if not differences:
        yield "Nothing differs."
    followed: dict[str, list[str]] = defaultdict(list)
    for difference in of("as-recorded"):
        followed[difference.detail].append(difference.subject)
    yield from (f"As in {release}: {', '.join(subjects)}." for release, subjects in followed.items())
    yield from _section("Limits that have moved:", of("moved"))
    if reworded := list(dict.fromkeys(difference.subject for difference in of("reworded"))):
        yield f"Still refused, but with a new message: {some(reworded)}."
    yield from _section(
        "These differences have no explanation, so a model that they affect is unknown:", of("unexplained")
    )
    yield from _section(
        "Memory is planned differently here, so a model that needs much of it is unknown:", of("memory")
    )
    if outcome.not_rerun:
        lacking = ", ".join(sorted({job.platform for job in outcome.not_rerun}))
        yield f"Run and numerics were not measured on {lacking}; add --simulator PLATFORM=DIR and run this again."
    yield f"To use it: lnnkb check MODEL --matrix {shlex.quote(str(folder))} --toolchain {name}"


def survey_json(name: str, base: str, differences: Sequence[Difference], outcome: Verification) -> dict[str, Any]:
    counts = {"measured": len(outcome.measurements), "not_run": len(outcome.not_rerun)}
    return {
        "format_version": 1,
        "toolchain": name,
        "nearest": base,
        **counts,
        "differences": list(map(vars, differences)),
    }


def _section(title: str, differences: Sequence[Difference]) -> Iterator[str]:
    platforms: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for difference in differences:
        platforms[difference.subject, difference.detail][difference.platform] = None
    lines = [f"  {', '.join(names)} · {subject}: {detail}" for (subject, detail), names in platforms.items()]
    yield from (title, *lines[:_SHOWN]) if lines else ()
    if len(lines) > _SHOWN:
        yield f"  and {len(lines) - _SHOWN} more; --format json lists all"
