"""What `lnnkb design` prints, and the files that it writes."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from textwrap import wrap
from typing import Any

from click import style

from lnnkb.costs.budget import RULES as BUDGETS
from lnnkb.costs.profile import TimeEstimate
from lnnkb.design.proposal import Proposal
from lnnkb.design.refusal import Refusal
from lnnkb.design.search import Candidate
from lnnkb.design.sizing import Sized, Use
from lnnkb.render.columns import WIDTH, labelled_rows
from lnnkb.render.escape import plain
from lnnkb.render.table import Table, number
from lnnkb.units import show_time, spell_time

# Each field of Budget: its option, and what it counts.
_LIMITS = {
    "macs": ("--max-macs", "MACs"),
    "share_mem_bytes": ("--max-share-mem", "bytes of shared memory"),
    "psram_bytes": ("--max-psram", "bytes of PSRAM"),
    "psram_buffer_bytes": ("--max-psram-buffers", "bytes of PSRAM beside the parameters"),
    "seconds": ("--max-time", "a call by the estimate"),
}
_MOST_REASONS = 3
_NUMERIC = ("MACs", "Parameters", "Shared", "PSRAM", "Time", "Used")


def file_text(proposal: Proposal, candidate: Candidate) -> str:
    """Words from the record stand in comments, where no quote can end them."""
    family, sized = proposal.family, candidate.sized
    paragraphs = (
        f"{family.title}, sized by `lnnkb design` for {_target(proposal)}. After {family.paper}.",
        f"build() returns the module and an example input. {family.outputs}",
        "After training, export it with lnnkb.torch.quantize, and run:",
    )
    lines = ("".join(f"# {line}\n" for line in _wrapped(text)) for text in paragraphs)
    return "#\n".join(lines) + f"#   {plain(_fix_command(proposal, sized))}\n\n{sized.code.strip()}\n"


def text(proposal: Proposal, folder: Path) -> str:
    task = proposal.task
    asked = f"{proposal.family.family} on {_shape(task.shape)}" + f" with {task.classes} classes" * bool(task.classes)
    if proposal.refusal:
        heading = f"{plain(asked)}: {style('nothing fits', fg='red', bold=True)} {plain(_target(proposal))}"
        return "\n".join((heading, *labelled_rows([*_refusal_rows(proposal.refusal), *_release_notes(proposal)])))
    count, best = len(proposal.candidates), proposal.candidates[0]
    heading = f"{asked}: {count} candidate{'s' * (count > 1)} for {_target(proposal)}, in {folder}"
    following = (
        f"Next: train {proposal.file(best, folder)}, export it with lnnkb.torch.quantize, and run: "
        f"{_fix_command(proposal, best.sized)}"
    )
    rows = labelled_rows([*_remarks(proposal), *_release_notes(proposal)])
    return "\n".join((plain(heading), "", *_table(proposal).text_lines(), "", *rows, "", plain(following)))


def _table(proposal: Proposal) -> Table:
    rows = [
        (
            proposal.file(candidate, Path()).name,
            candidate.kind,
            number((sized := candidate.sized).macs),
            number(sized.parameters),
            *(_amount(name, sized.costs[name]) for name in ("share_mem_bytes", "psram_bytes", "seconds")),
            f"{sized.share_of_budget:.0%}",
            shlex.join(sized.report.packer_options) or "none",
        )
        for candidate in proposal.candidates
    ]
    return Table(("File", "Kind", *_NUMERIC, "Packer options"), rows, _NUMERIC)


def _remarks(proposal: Proposal) -> Iterator[tuple[str, str]]:
    best, stated = proposal.candidates[0], any(use.stated for use in proposal.candidates[0].sized.uses)
    yield "names", f"The number after w is the width, and that after d counts the {proposal.family.depth.counts}."
    if fullest := best.sized.fullest:
        yield "used", f"The first takes {_taken(fullest)}."
    if best.wider:
        yield "binds", f"At width {best.wider.width}, {next(_obstacles(best.wider))}"
    elif best.sized.width == proposal.family.widths[-1]:
        yield "binds", f"The family has no width above {best.sized.width}."
    yield "time", _about_time(best.sized.time)
    if not stated:
        yield "note", "Without a budget, only the chip limits the size. Give one, such as --max-macs or --max-psram."
    if repairs := list(dict.fromkeys(name for it in proposal.candidates for name in it.sized.repairs)):
        yield (
            "fix",
            f"The export will need `lnnkb fix` ({', '.join(repairs)}). Its values stay, and the costs count it.",
        )
    through, linger = best.sized.report.through, best.sized.report.linger
    yield "note", f"This is a forecast through {through} for Linger {linger}, not proof. It says nothing of accuracy."


def _about_time(time: TimeEstimate) -> str:
    if time.flash_ms is None:
        return f"It is {time.detail}."
    place = "flash" if time.package_in == "flash" else "PSRAM"
    otherwise = f"; from flash the first takes {show_time(time.flash_ms)}" * (place != "flash")
    return f"It is for a package in {place}{otherwise}. An estimate is no promise, so leave room for a slower chip."


def _refusal_rows(refusal: Refusal) -> Iterator[tuple[str, str]]:
    smallest = refusal.smallest
    yield "smallest", f"The family's smallest network has width {smallest.width} and depth {smallest.depth}."
    yield from (("binds", reason[:1].upper() + reason[1:]) for reason in islice(_obstacles(smallest), _MOST_REASONS))
    for way in refusal.would_fit:
        packed = way.packer_options and f", packed with {shlex.join(way.packer_options)}"
        yield "would fit", f"{_options(way.changes)}{packed or ''}"
    if not refusal.would_fit:
        yield "would fit", "Neither a larger budget nor a smaller input alone was found to help."


def _obstacles(sized: Sized) -> Iterator[str]:
    exceeded = {use.limit: use for use in reversed(sized.uses) if use.share > 1}  # of two limits, the tighter
    yield from (f"it would take {_taken(use)}." for use in exceeded.values())
    # A finding on a whole graph that exceeds a limit says the same again.
    others = (it for it in sized.obstacles if not (exceeded and (it.node is None or it.rule.startswith(BUDGETS))))
    yield from (f"{it.message} [{it.rule}]" for it in {it.limit or it.rule: it for it in others}.values())
    if not sized.obstacles:
        yield f"it is not proven through {next(iter(sized.report.missing), sized.report.through)}."


def _release_notes(proposal: Proposal) -> Iterator[tuple[str, str]]:
    settings = proposal.settings
    yield from (("note", note) for note in settings.release_notes())
    if settings.is_release_assumed:
        yield "note", f"No release was named with --toolchain. {settings.matrix.firmware_advice}"


def _taken(use: Use) -> str:
    option, unit = _LIMITS[use.limit]
    owner = f"{option} allows" if use.stated else "the chip has"
    return f"{_amount(use.limit, use.needs)} {unit}, where {owner} {_amount(use.limit, use.allowed)}"


def _amount(limit: str, value: float | None) -> str:
    if limit == "seconds" and value is not None:
        return show_time(1000 * value)
    return number(None if value is None else int(value))


def _options(values: Mapping[str, Any]) -> str:
    words = []
    for name, value in values.items():
        spelled = _shape(value) if name == "input" else spell_time(value) if name == "seconds" else str(value)
        words += [_LIMITS[name][0] if name in _LIMITS else f"--{name}", spelled]
    return " ".join(words)


def _fix_command(proposal: Proposal, sized: Sized) -> str:
    settings = proposal.settings
    budget = _options({name: most for name, most in vars(settings.budget).items() if most is not None})
    words = ["-p", str(settings.chip), "--toolchain", settings.asked_release, *sized.report.packer_options]
    return " ".join(filter(None, ("lnnkb fix model.onnx -o fixed.onnx --add-entry", shlex.join(words), budget)))


def _target(proposal: Proposal) -> str:
    return f"{proposal.settings.chip} with Thinker {proposal.settings.asked_release}"


def _shape(sizes: Any) -> str:
    return ",".join(map(str, sizes))


def _wrapped(text: str) -> list[str]:
    return wrap(plain(" ".join(text.split())), WIDTH - 2, break_long_words=False, break_on_hyphens=False)
