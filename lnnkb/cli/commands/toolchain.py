from __future__ import annotations

import os
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lnnkb.cli.options import format_option, matrix_option, python_option, simulator_option
from lnnkb.cli.output import emit, emit_json
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain
from lnnkb.toolchain import environment

if TYPE_CHECKING:
    from lnnkb.evidence.jobs import Job
    from lnnkb.evidence.verify import Verification


@click.group("toolchain")
def command() -> None:
    """Install the vendor's packer, or measure your own."""


@command.command()
@click.argument("source", required=False, metavar="[RELEASE|CHECKOUT]")
@click.option("--toolchain-root", "root", type=click.Path(path_type=Path), metavar="DIR", help="A checkout of Thinker.")
@click.option("--python", type=click.Path(path_type=Path), help="The Python to make the environment from.")
@matrix_option
def install(source: str | None, root: Path | None, python: Path | None, matrix_folder: Path | None) -> None:
    """Make a working environment for tpacker, apart from your own. LNNKB_HOME sets where.

    Name a checkout of Thinker, or get the release that has a package. From then on it is your toolchain: every command
    runs it, and answers for its release.
    """
    matrix = Matrix(matrix_folder)
    if source and root:
        raise UsageError("name either a release or a checkout")
    if source and source not in matrix.releases and (Path(source).exists() or not source[0].isdigit()):
        root = Path(source)
    if root:
        release, installed = environment.install_checkout(matrix, root, python, emit)
    else:
        release, installed = environment.install_release(matrix, source, python, emit)
    emit(f"tpacker {release} works: {installed.with_name('tpacker')}")
    emit(f'To call it yourself: export PATH="$PATH":{shlex.quote(str(installed.parent))}')
    emit(plain(f"lnnkb now answers for Thinker {release}. {matrix.firmware_advice}"))
    if not root:
        emit("For another release, name a checkout of it: lnnkb toolchain install ~/thinker")
    if release not in matrix.releases:
        emit(f"Thinker {release} has no records. To have lnnkb answer for it, run `lnnkb toolchain measure`.")


@command.command()
@click.option("--toolchain-root", "root", type=click.Path(path_type=Path), metavar="DIR", help="A checkout of Thinker.")
@python_option
@simulator_option
@click.option("--name", required=True, metavar="RELEASE", help="What to call it, such as 3.1.0 or 3.0.10+ours.")
@click.option("--out-dir", required=True, type=click.Path(path_type=Path), metavar="DIR", help="For the overlay.")
@click.option("-p", "--platform", "platforms", multiple=True, help="Only these platforms.")
@click.option("-j", "--jobs", "workers", type=click.IntRange(1, 256), help="Probes at once. By default one per core.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=20.0, show_default=True, help="Seconds a probe.")
@matrix_option
@format_option(("text", "json"))
def measure(
    root: Path | None,
    python: Path | None,
    simulators: tuple[str, ...],
    name: str,
    out_dir: Path,
    platforms: tuple[str, ...],
    workers: int | None,
    timeout: float,
    matrix_folder: Path | None,
    output_format: str,
) -> None:
    """Run the probes on your own toolchain, and write an overlay that answers for it.

    Use the overlay as `--matrix DIR --toolchain RELEASE`. If this is interrupted, run it again: it goes on where it
    stopped. It runs the packer, so give it only a toolchain that you trust.
    """
    from lnnkb.evidence.releases import release_name
    from lnnkb.evidence.repairs import RepairExaminer
    from lnnkb.evidence.survey.explain import Survey
    from lnnkb.evidence.survey.journal import JournalBench
    from lnnkb.evidence.survey.overlay import GrowingOverlay, check_destination, starting_point
    from lnnkb.evidence.verify import run_jobs
    from lnnkb.render.progress import progress_bar
    from lnnkb.render.survey import survey_json, survey_lines
    from lnnkb.toolchain.identity import check_simulators
    from lnnkb.toolchain.simulator import find_simulators
    from lnnkb.toolchain.sources import checkout_commit

    matrix, name = Matrix(matrix_folder), release_name(name)
    check_destination(out_dir, matrix)
    chosen = [matrix.platform(platform).platform for platform in platforms]
    found = {matrix.platform(platform).platform: tool for platform, tool in find_simulators(simulators).items()}
    with (
        environment.open_packer(matrix, python, root) as packer,
        tempfile.TemporaryDirectory(prefix="lnnkb-") as scratch,
    ):
        own = matrix.release_of_packer(packer.digest, packer.version)
        check_simulators(matrix, name, packer.digest, packer.version, found)
        base = name if name in matrix.releases else starting_point(matrix, own or name)
        bench = JournalBench(RepairExaminer(matrix), packer, found, timeout, out_dir)
        if bench.resumed:
            click.echo(f"Going on from {bench.resumed} earlier observations.", err=True)

        def run(title: str, jobs: Sequence[Job]) -> Verification:
            total = sum(map(bench.can_run, jobs))
            if total and not sys.stderr.isatty():
                click.echo(f"{title}: {total} results", err=True)
            with progress_bar(title, total) as advance:
                return run_jobs(bench, jobs, workers or os.cpu_count() or 1, lambda _: advance())

        overlay = GrowingOverlay(matrix, name, base, checkout_commit(packer.folder) or "", Path(scratch))
        ledger, outcome = Survey(overlay, bench, run, chosen).conduct()
        overlay.publish(ledger, outcome.measurements, bench.identities(name), out_dir)
    if output_format == "json":
        emit_json(survey_json(name, base, overlay.differences, outcome))
    else:
        emit("\n".join(map(plain, survey_lines(name, base, overlay.differences, outcome, out_dir))))
