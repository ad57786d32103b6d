from __future__ import annotations

import os
import shlex
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lnnkb.cli.options import matrix_option, python_option, simulator_option
from lnnkb.cli.output import emit
from lnnkb.errors import UsageError
from lnnkb.files import write_atomically
from lnnkb.records.matrix import Matrix
from lnnkb.render.escape import plain

if TYPE_CHECKING:
    from lnnkb.evidence.differential.draw import Drawing
    from lnnkb.evidence.differential.mutants import MutantTrial


@click.command("difftest")
@click.argument("exports", nargs=-1, metavar="[EXPORT]...", type=click.Path(path_type=Path, readable=False))
@click.option("--mutate", is_flag=True, help="Damage each graph in one way; EXPORTs are damaged too.")
@click.option("--fix", "fixes", is_flag=True, help="Also try what `lnnkb fix` makes of each graph.")
@click.option("--only-supported", is_flag=True, help="Try only the graphs that lnnkb calls supported.")
@click.option("--count", type=click.IntRange(1), default=200, show_default=True, help="How many graphs to draw.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="The first graph's seed.")
@click.option("-p", "--platform", "platforms", multiple=True, help="By default, each that has a runtime.")
@click.option("--min", "floor", type=click.FloatRange(0, 100), default=100.0, help="Percent that must agree.")
@click.option("--keep", type=click.Path(file_okay=False, path_type=Path), help="Save disagreeing models here.")
@click.option("-j", "--jobs", "workers", type=click.IntRange(1, 256), help="Graphs at once. By default one per core.")
@click.option("--timeout", type=click.FloatRange(0.1, 86400), default=60.0, show_default=True, help="Seconds a graph.")
@python_option
@simulator_option
@matrix_option
def command(
    exports: tuple[Path, ...],
    mutate: bool,
    fixes: bool,
    only_supported: bool,
    count: int,
    seed: int,
    platforms: tuple[str, ...],
    floor: float,
    keep: Path | None,
    workers: int | None,
    timeout: float,
    python: Path | None,
    simulators: tuple[str, ...],
    matrix_folder: Path | None,
) -> None:
    """Compare lnnkb with the real packer on seeded random graphs.

    With --simulator, the graphs are drawn to be run, and those that pack are compared with the reference arithmetic.
    With --mutate, a graph disagrees only if lnnkb crashes on it, or passes it and the packer refuses it.
    """
    from lnnkb.evidence.differential.compare import Contest, Referee
    from lnnkb.evidence.differential.draw import draw
    from lnnkb.evidence.differential.mutants import Mutants
    from lnnkb.render.difftest import Tally
    from lnnkb.toolchain.environment import open_packer
    from lnnkb.toolchain.identity import check_simulators
    from lnnkb.toolchain.simulator import find_simulators

    if (exports and not mutate) or (mutate and (simulators or fixes or only_supported)):
        raise UsageError("exports go with --mutate, and --simulator, --fix and --only-supported do not")
    matrix = Matrix(matrix_folder)
    chosen = [matrix.platform(name).platform for name in platforms]
    # Only the option counts here: the setting must not change which graph a seed stands for.
    found = {matrix.platform(name).platform: it for name, it in find_simulators(simulators, {}).items()}
    if found and (lacking := [name for name in chosen if name not in found]):
        raise UsageError(f"there is no --simulator for {lacking[0]}")
    chosen = chosen or sorted(found)
    chosen = chosen or [name for name, platform in matrix.platforms.items() if not platform.without_runtime]
    if keep and keep.exists() and any(keep.iterdir()):
        raise UsageError(f"--keep: the folder {str(keep)!r} is not empty")
    pool = ThreadPoolExecutor(workers or os.cpu_count())
    with open_packer(matrix, python) as packer:
        own = str(matrix.release_of_packer(packer.digest, packer.version))
        check_simulators(matrix, None, packer.digest, packer.version, found)
        release = matrix.nearest_release(own).version
        emit(f"The packer is Thinker {own}.")
        if mutate:
            mutants = Mutants(matrix, release, chosen, exports)
            try:
                trials = pool.map(lambda number: mutants.trial(number, packer, timeout), range(seed, seed + count))
                agreeing = _tally_mutants(trials, keep)
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
            click.get_current_context().exit(0 if 100 * agreeing >= floor * count else 1)

        referee, tally = Referee(matrix, packer, timeout, found, fixes, only_supported), Tally()

        def judge(number: int) -> tuple[bool, list[Contest]]:
            case = draw(matrix, release, number, chosen, to_run=bool(found))
            return case.is_large, referee.contests(case)

        try:
            for is_large, contests in pool.map(judge, range(seed, seed + count)):
                tally.add(is_large, contests)
                for contest in contests:
                    if disagreement := contest.disagreement():
                        _report(contest.case, disagreement, keep)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
    emit("\n".join(tally.lines()))
    click.get_current_context().exit(0 if 100 * tally.agreeing >= floor * count else 1)


def _report(case: Drawing, disagreement: str, keep: Path | None) -> None:
    call = shlex.join(["-p", case.platform, *case.options.arguments()])
    emit(plain(f"seed {case.seed} ({case.network}{' after fix' * case.fixed}, {call}): {disagreement}"))
    if keep:
        write_atomically(keep / f"{case.seed}{'.fixed' * case.fixed}.onnx", case.model.SerializeToString())


def _tally_mutants(trials: Iterable[MutantTrial], keep: Path | None) -> int:
    """Gives how many agree."""
    outcomes: Counter[tuple[bool, str]] = Counter()
    wrong, answers = 0, ("pass", "unknown", "fail", "unusable", "crash")
    for trial in trials:
        outcomes[trial.packed, trial.said] += 1
        if disagreement := trial.disagreement():
            wrong += 1
            _report(trial.case, disagreement, keep)
    emit(f"{outcomes.total()} mutants. What lnnkb said of packing, by what the packer did:")
    emit(" " * 10 + "".join(f"{answer:>10}" for answer in answers))
    for packed, label in ((True, "packed"), (False, "refused")):
        emit(f"  {label:<8}" + "".join(f"{outcomes[packed, answer]:>10}" for answer in answers))
    emit(f"lnnkb crashed on, or wrongly passed, {wrong}.")
    return outcomes.total() - wrong
