import os
from pathlib import Path

import click

from lnnkb.cli.options import matrix_option, python_option, simulator_option
from lnnkb.cli.output import emit
from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain


@click.command("verify")
@click.argument("rules", nargs=-1)
@click.option("--check", is_flag=True, help="Write nothing; fail on any disagreement, or stale or missing result.")
@click.option("--pending", is_flag=True, help="Only the rules whose evidence is stale, missing or contradicted.")
@click.option("-p", "--platform", "platforms", multiple=True, help="Only these platforms.")
@click.option("-j", "--jobs", "workers", type=click.IntRange(1, 256), help="Probes at once. By default one per core.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=60.0, show_default=True, help="Seconds a probe.")
@python_option
@simulator_option
@matrix_option
def command(
    rules: tuple[str, ...],
    check: bool,
    pending: bool,
    platforms: tuple[str, ...],
    workers: int | None,
    timeout: float,
    python: Path | None,
    simulators: tuple[str, ...],
    matrix_folder: Path | None,
) -> None:
    """Run the probes through the real toolchain, and write the evidence.

    RULES are operators, rule ids, record paths such as operators/Relu.yaml, or globs of these; by default, all.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from lnnkb.evidence.measure import Bench
    from lnnkb.evidence.verify import select_jobs, verify
    from lnnkb.toolchain.environment import open_packer
    from lnnkb.toolchain.simulator import find_simulators

    matrix = Matrix(matrix_folder)
    chosen = [matrix.platform(name).platform for name in platforms]
    found = {matrix.platform(name).platform: simulator for name, simulator in find_simulators(simulators).items()}
    console = Console(stderr=True)
    with open_packer(matrix, python) as packer:
        release = str(packer.version)
        if release not in matrix.releases:
            raise UsageError(f"the packer is Thinker {release}; add that release to toolchains.yaml to measure it")
        jobs = select_jobs(matrix, release, rules, chosen, pending=pending)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
            task = progress.add_task("Probing", total=sum(job.stage == "pack" or job.platform in found for job in jobs))
            outcome = verify(
                Bench(matrix, packer, found, timeout),
                release,
                jobs,
                check=check,
                workers=workers or os.cpu_count() or 1,
                advance=lambda: progress.advance(task),
            )
    for problem in outcome.problems:
        emit(plain(problem))
    agreeing = sum(not measurement.disagreements for measurement in outcome.measurements)
    emit(f"Thinker {release}: {agreeing} of {len(outcome.measurements)} results agree with the records.")
    if outcome.not_rerun:
        lacking = ", ".join(sorted({job.platform for job in outcome.not_rerun}))
        checked = "; they were only checked for staleness" if check else ""
        emit(f"{len(outcome.not_rerun)} simulator results were not rerun (no --simulator for {lacking}){checked}.")
    if not check:
        emit(f"Wrote {len(outcome.written)} evidence files.")
    click.get_current_context().exit(1 if outcome.problems else 0)
