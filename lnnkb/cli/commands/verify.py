from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lnnkb.cli.options import format_option, matrix_option, python_option, simulator_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.errors import UsageError
from lnnkb.files import write_atomically
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain

if TYPE_CHECKING:
    from lnnkb.evidence.measure import Bench, Job
    from lnnkb.evidence.verify import Verification

_FOLDER = click.Path(path_type=Path)


@click.command("verify")
@click.argument("rules", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail on any disagreement, or stale or missing result.")
@click.option("--pending", is_flag=True, help="Only the rules whose evidence is stale, missing or contradicted.")
@click.option("-p", "--platform", "platforms", multiple=True, help="Only these platforms.")
@click.option("-j", "--jobs", "workers", type=click.IntRange(1, 256), help="Probes at once. By default one per core.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=60.0, show_default=True, help="Seconds a probe.")
@python_option
@click.option("--toolchain-root", "root", type=_FOLDER, metavar="DIR", help="Run the packer of this Thinker checkout.")
@click.option("--toolchain", metavar="RELEASE", help="The release to record it under. By default the one it states.")
@click.option("--add-release", "adds", is_flag=True, help="Enter a release that has no record in toolchains.yaml.")
@click.option("--out-dir", type=_FOLDER, metavar="DIR", help="Write a new matrix with the evidence; change no other.")
@simulator_option
@matrix_option
@format_option(("text", "json"))
def command(
    rules: tuple[str, ...],
    check: bool,
    pending: bool,
    platforms: tuple[str, ...],
    workers: int | None,
    timeout: float,
    python: Path | None,
    root: Path | None,
    toolchain: str | None,
    adds: bool,
    out_dir: Path | None,
    simulators: tuple[str, ...],
    matrix_folder: Path | None,
    output_format: str,
) -> None:
    """Run the probes through the real toolchain, and write the evidence.

    RULES are operators, rule ids, record paths such as operators/Relu.yaml, or globs of these; by default, all.
    """
    from lnnkb.evidence.releases import add_release, copy_matrix, release_name
    from lnnkb.evidence.verify import select_jobs
    from lnnkb.repair.measure import RepairBench
    from lnnkb.toolchain.environment import open_packer
    from lnnkb.toolchain.simulator import find_simulators
    from lnnkb.toolchain.sources import checkout_commit

    matrix = given = Matrix(matrix_folder)
    _check_destination(given, check, adds, out_dir)
    chosen = [matrix.platform(name).platform for name in platforms]
    found = {matrix.platform(name).platform: simulator for name, simulator in find_simulators(simulators).items()}
    with ExitStack() as stack:
        packer = stack.enter_context(open_packer(matrix, python, root))
        if not (stated := toolchain or packer.version):
            raise UsageError(f"the packer in {packer.folder} states no release; name it with --toolchain")
        release = release_name(stated)
        unrecorded = release not in given.releases
        if unrecorded or out_dir:
            # Work on a copy, so that a run which fails or is interrupted leaves nothing behind.
            matrix = copy_matrix(given, Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lnnkb-"))))
        if unrecorded:
            matrix = add_release(matrix, release, checkout_commit(packer.folder))
        jobs = select_jobs(matrix, release, rules, chosen, pending=pending)
        # A release without a record has no stored results to check; its drift is all that there is to say.
        outcome = _measure(
            RepairBench(matrix, packer, found, timeout), release, jobs, check and not unrecorded, workers
        )
        if out_dir:
            files = [path for path in matrix.roots[0].rglob("*") if path.is_file()]
            outcome.written = _publish(files, outcome.written, matrix.roots[0], out_dir)
        elif unrecorded:
            files = [*outcome.written, matrix.files["toolchains.yaml"]] if adds else []
            outcome.written = _publish(files, outcome.written, matrix.roots[0], given.roots[0])
    if output_format == "json":
        emit_json(_as_json(outcome, release, unrecorded))
    else:
        emit("\n".join(map(plain, _lines(outcome, release, check))))
        if out_dir:
            emit(plain(f"{out_dir} is a whole matrix: pass it as --matrix, or copy it over matrix/ in a checkout."))
        elif unrecorded and adds:
            emit(f"Added Thinker {release} to toolchains.yaml.")
        elif unrecorded:
            emit(f"Thinker {release} has no record. To keep these results, pass --add-release or --out-dir DIR.")
    click.get_current_context().exit(1 if outcome.problems else 0)


def _check_destination(matrix: Matrix, check: bool, adds: bool, out_dir: Path | None) -> None:
    if check and (adds or out_dir):
        raise UsageError("--check writes nothing, so it cannot go with --add-release or --out-dir")
    if out_dir and out_dir.exists() and (not out_dir.is_dir() or any(out_dir.iterdir())):
        raise UsageError(f"--out-dir {out_dir} is not an empty folder; to update a matrix there, pass it as --matrix")
    if out_dir and any(out_dir.resolve().is_relative_to(root.resolve()) for root in matrix.roots):
        raise UsageError(f"--out-dir {out_dir} lies inside the matrix; name a folder outside it")
    if adds and not out_dir and len(matrix.roots) > 1:
        raise UsageError("an overlay cannot add a release; write a whole matrix with --out-dir")


def _measure(bench: Bench, release: str, jobs: Sequence[Job], check: bool, workers: int | None) -> Verification:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from lnnkb.evidence.verify import verify

    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        total = sum(job.stage == "pack" or job.platform in bench.simulators for job in jobs)
        task, workers = progress.add_task("Probing", total=total), workers or os.cpu_count() or 1
        return verify(bench, release, jobs, check=check, workers=workers, advance=lambda: progress.advance(task))


def _publish(files: list[Path], evidence: list[Path], source: Path, destination: Path) -> list[Path]:
    """Copy the files, and give the new places of those that hold evidence."""
    for path in files:
        write_atomically(destination / path.relative_to(source), path.read_bytes())
    return [destination / path.relative_to(source) for path in evidence if path in files]


def _lines(outcome: Verification, release: str, check: bool) -> Iterator[str]:
    from lnnkb.evidence.drift import drifts

    yield from outcome.problems
    if moved := drifts(outcome.measurements):
        yield "Drift:"
        yield from (f"  {it.platform} · {it.rule}: {it.direction}; {it.seen}" for it in moved)
    agreeing = len(outcome.measurements) - len(moved)
    yield f"Thinker {release}: {agreeing} of {len(outcome.measurements)} results agree with the records."
    if outcome.not_rerun:
        lacking = ", ".join(sorted({job.platform for job in outcome.not_rerun}))
        checked = "; they were only checked for staleness" if check else ""
        yield f"{len(outcome.not_rerun)} simulator results were not rerun (no --simulator for {lacking}){checked}."
    if not check:
        yield f"Wrote {len(outcome.written)} evidence files."


def _as_json(outcome: Verification, release: str, unrecorded: bool) -> dict[str, Any]:
    from lnnkb.evidence.drift import drifts

    return {
        "format_version": 1,
        "toolchain": release,
        "recorded": not unrecorded,
        "measured": len(outcome.measurements),
        "not_rerun": len(outcome.not_rerun),
        "drift": [vars(it) for it in drifts(outcome.measurements)],
        "problems": outcome.problems,
        "written": [str(path) for path in outcome.written],
    }
