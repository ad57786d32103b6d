from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from lnnkb.cli.options import format_option, matrix_option, python_option, simulator_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.errors import UsageError
from lnnkb.files import write_atomically
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain

if TYPE_CHECKING:
    from lnnkb.evidence.verify import Verification

_FOLDER = click.Path(path_type=Path)


@click.command("verify")
@click.argument("rules", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail on any disagreement, or stale or missing result.")
@click.option("--pending", is_flag=True, help="Only the probes that were never run, or that contradict their rule.")
@click.option("--replay", is_flag=True, help="Run no vendor tool: compare lnnkb with the stored observations.")
@click.option("--update", is_flag=True, help="With --replay: store that the edited rules agree with them.")
@click.option("-p", "--platform", "platforms", multiple=True, help="Only these platforms.")
@click.option("-j", "--jobs", "workers", type=click.IntRange(1, 256), help="Probes at once. By default one per core.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=60.0, show_default=True, help="Seconds a probe.")
@python_option
@click.option("--toolchain-root", "root", type=_FOLDER, metavar="DIR", help="Run the packer of this Thinker checkout.")
@click.option("--toolchain", metavar="RELEASE", help="The release to record it under, or the only one to replay.")
@click.option("--add-release", "adds", is_flag=True, help="Enter a release that has no record in releases/.")
@click.option("--out-dir", type=_FOLDER, metavar="DIR", help="Write a new matrix with the evidence; change no other.")
@simulator_option
@matrix_option
@format_option(("text", "json"))
def command(
    rules: tuple[str, ...],
    check: bool,
    pending: bool,
    replay: bool,
    update: bool,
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
    from lnnkb.evidence.jobs import Ledger
    from lnnkb.evidence.measure import Bench
    from lnnkb.evidence.releases import copy_matrix, release_name, write_release
    from lnnkb.evidence.repairs import RepairExaminer
    from lnnkb.evidence.store import store
    from lnnkb.evidence.verify import run_jobs, stored_problems
    from lnnkb.render import verification
    from lnnkb.render.progress import progress_bar
    from lnnkb.toolchain.environment import open_packer
    from lnnkb.toolchain.identity import check_simulators
    from lnnkb.toolchain.simulator import find_simulators
    from lnnkb.toolchain.sources import checkout_commit

    matrix = given = Matrix(matrix_folder)
    chosen, workers = [matrix.platform(name).platform for name in platforms], workers or os.cpu_count() or 1
    if update and (check or not replay):
        raise UsageError("--update goes with --replay, and not with --check")
    if replay and (root or python or simulators or adds or out_dir):
        raise UsageError("--replay runs no vendor tool, so it takes none, and adds no release")
    if replay:
        outcome = _replay(matrix, toolchain, rules, chosen, workers, pending=pending, update=update)
        _finish(outcome, toolchain, output_format, verification.replay_lines(outcome, wrote=update))
    _check_destination(given, check, adds, out_dir)
    found = {matrix.platform(name).platform: simulator for name, simulator in find_simulators(simulators).items()}
    with ExitStack() as stack:
        packer = stack.enter_context(open_packer(matrix, python, root))
        own = matrix.release_of_packer(packer.digest, packer.version)
        if not (stated := toolchain or own):
            raise UsageError(f"the packer in {packer.folder} states no release; name it with --toolchain")
        release = release_name(stated)
        unrecorded = release not in given.releases
        if release in given.measured_releases and not given.may_be_packer_of(release, packer.digest, packer.version):
            raise UsageError(f"the packer is Thinker {own}, so its results cannot count for {release}")
        check_simulators(matrix, release, packer.digest, packer.version, found)
        if unrecorded or out_dir:
            # Work on a copy, so that a run which fails or is interrupted leaves nothing behind.
            matrix = copy_matrix(given, Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="lnnkb-"))))
        record = {"extends": given.nearest_release(release).version, "commit": checkout_commit(packer.folder)}
        if unrecorded:
            write_release(matrix.roots[0], release, **record)
            matrix = Matrix(matrix.roots[0])
        ledger = Ledger(matrix)
        ledger.check_patterns(list(matrix.releases), rules)
        jobs = [job for job in ledger.select(release, rules, chosen) if not pending or ledger.is_pending(job)]
        bench = Bench(RepairExaminer(matrix), packer, found, timeout)
        if pending:
            doubted = {
                (ref.id, release, job.platform) for job in jobs if job.level == "contradicted" for ref in job.probes
            }
            bench.observed = {key: seen for key, seen in ledger.stored.by_probe.items() if key not in doubted}
        with progress_bar("Probing", sum(map(bench.can_run, jobs))) as advance:
            outcome = run_jobs(bench, jobs, workers, lambda _: advance())
        # A release without a record has no stored results to check; its drift is all that there is to say.
        if check and not unrecorded:
            outcome.stored_problems = list(stored_problems(ledger, jobs, outcome.measurements))
        else:
            outcome.written = store(ledger, [*outcome.measurements, *outcome.unmeasured], bench.identities(release))
        if unrecorded:
            complete = not (rules or chosen or outcome.not_rerun)
            added = write_release(matrix.roots[0], release, **record, status="measured" if complete else "read")
        if out_dir:
            files = [path for path in matrix.roots[0].rglob("*") if path.is_file()]
            outcome.written = _publish(files, outcome.written, matrix.roots[0], out_dir)
        elif unrecorded and adds:
            _publish([added], [], matrix.roots[0], given.roots[-1])
            outcome.written = store(Ledger(Matrix(matrix_folder)), outcome.measurements, bench.identities(release))
        elif unrecorded:
            outcome.written = []
    lines = list(verification.run_lines(outcome, release, check=check))
    if out_dir:
        lines.append(f"{out_dir} is a whole matrix: pass it as --matrix, or copy it over matrix/ in a checkout.")
    elif unrecorded and adds:
        lines.append(f"Added Thinker {release} as releases/{release}.yaml.")
    elif unrecorded:
        lines.append(f"Thinker {release} has no record. To have lnnkb answer for it, run `lnnkb toolchain measure`.")
    _finish(outcome, release, output_format, lines, recorded=not unrecorded)


def _replay(
    matrix: Matrix,
    only: str | None,
    rules: Sequence[str],
    platforms: Sequence[str],
    workers: int,
    *,
    pending: bool,
    update: bool,
) -> Verification:
    from lnnkb.evidence.jobs import Ledger
    from lnnkb.evidence.repairs import RepairExaminer
    from lnnkb.evidence.store import store
    from lnnkb.evidence.verify import replay

    ledger = Ledger(matrix)
    observed = {release for _, release, _ in ledger.stored.measured}
    releases = [release for release in matrix.releases if release in observed and only in (None, release)]
    if not releases:
        raise UsageError(f"there are no observations of Thinker {only or 'at all'}; run `lnnkb verify`")
    ledger.check_patterns(releases, rules)
    jobs = [job for release in releases for job in ledger.select(release, rules, platforms)]
    outcome = replay(RepairExaminer(matrix), ledger, filter(ledger.is_pending, jobs) if pending else jobs, workers)
    outcome.stored_problems = [
        f"{job} with Thinker {job.release}: a probe was never run; run `lnnkb verify --pending`"
        for job in outcome.not_rerun
        if job.level == "stale" or (len(matrix.roots) == 1 and job.release in matrix.measured_releases)
    ]
    outcome.written = store(ledger, outcome.measurements) if update else []
    return outcome


def _finish(
    outcome: Verification, release: str | None, form: str, lines: Iterable[str], *, recorded: bool = True
) -> NoReturn:
    from lnnkb.render.verification import as_json

    content = as_json(outcome, release, recorded=recorded)
    if form == "json":
        emit_json(content)
    else:
        emit("\n".join(map(plain, lines)))
    click.get_current_context().exit(1 if content["problems"] or content["memory"] else 0)


def _check_destination(matrix: Matrix, check: bool, adds: bool, out_dir: Path | None) -> None:
    if check and (adds or out_dir):
        raise UsageError("--check writes nothing, so it cannot go with --add-release or --out-dir")
    if out_dir and out_dir.exists() and (not out_dir.is_dir() or any(out_dir.iterdir())):
        raise UsageError(f"--out-dir {out_dir} is not an empty folder; to update a matrix there, pass it as --matrix")
    if out_dir and any(out_dir.resolve().is_relative_to(root.resolve()) for root in matrix.roots):
        raise UsageError(f"--out-dir {out_dir} lies inside the matrix; name a folder outside it")


def _publish(files: list[Path], evidence: list[Path], source: Path, destination: Path) -> list[Path]:
    """Copy the files, and give the new places of those that hold evidence."""
    for path in files:
        write_atomically(destination / path.relative_to(source), path.read_bytes())
    return [destination / path.relative_to(source) for path in evidence if path in files]
