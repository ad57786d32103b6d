"""`lnnkb lint`. A check is a function that yields faults; its name is its id, and its docstring says what it finds."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lnnkb.records.loading import line_of
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.matrix import Matrix
from lnnkb.records.problems import InvalidMatrix, Problem
from lnnkb.review.lint import claims, evidence, files, probes, references
from lnnkb.review.lint.faults import Linted, LintFault

LOAD = "load"
"""The id of what keeps the matrix from loading."""
FILE_CHECKS: tuple[Callable[[Mapping[str, Path], list[Path]], Iterable[Problem]], ...] = (
    files.schema,
    files.schema_outdated,
    files.schema_line,
    files.hidden_record,
)
MATRIX_CHECKS: tuple[Callable[[Linted], Iterable[LintFault]], ...] = (
    references.duplicate_id,
    references.unknown_reference,
    references.unknown_function,
    references.unknown_literal,
    references.platform_by_name,
    references.missing_limit,
    references.probe_expression,
    claims.no_claim,
    claims.shadowed_claim,
    claims.overlapping_variants,
    claims.never_applies,
    claims.never_holds,
    claims.never_fails,
    claims.decomposition,
    claims.fusion_pattern,
    probes.unprobed_clause,
    evidence.missing_evidence,
    evidence.stale_evidence,
    evidence.contradicted_evidence,
    evidence.orphaned_evidence,
    evidence.edited_evidence,
)


@dataclass(frozen=True, order=True)
class LintFinding:
    file: str
    line: int
    check: str
    severity: str
    """Only an error fails lint."""
    message: str


def check_id(check: Callable[..., object]) -> str:
    return check.__name__.replace("_", "-")


def lint(folder: str | os.PathLike[str] | None = None) -> list[LintFinding]:
    """Of a matrix that does not load, only the files are checked."""
    roots = matrix_roots(folder)
    findings: list[LintFinding] = []
    unloadable: list[Problem] = []
    try:
        linted = Linted(Matrix(folder))
    except InvalidMatrix as error:
        unloadable = error.problems
        findings += [_of_problem(LOAD, problem) for problem in unloadable]
    else:
        findings += [finding for check in MATRIX_CHECKS for finding in run_check(check, linted)]
    broken = {problem.file for problem in unloadable}
    # Under an overlay, the bundled files are as they were shipped.
    own = {file: path for file, path in matrix_files(roots[-1:]).items() if str(path) not in broken}
    findings += [_of_problem(check_id(check), problem) for check in FILE_CHECKS for problem in check(own, roots)]
    return sorted(set(findings))


def run_check(check: Callable[[Linted], Iterable[LintFault]], linted: Linted) -> Iterator[LintFinding]:
    targets: dict[tuple[str, tuple[str | int, ...], str, str], list[tuple[str, str]]] = {}
    for fault in check(linted):
        key = (fault.file, tuple(fault.at), fault.severity, fault.message)
        targets.setdefault(key, []).extend([fault.on] if fault.on else [])
    for (file, at, severity, message), places in targets.items():
        path = linted.matrix.files[file]
        platforms, releases = (", ".join(dict.fromkeys(place[side] for place in places)) for side in (0, 1))
        where = f" ({platforms}; Thinker {releases})" if places else ""
        yield LintFinding(_shown(path), line_of(path, at), check_id(check), severity, message + where)


def _of_problem(check: str, problem: Problem) -> LintFinding:
    message = f"{problem.field}: {problem.message}" if problem.field else problem.message
    return LintFinding(_shown(Path(problem.file)), problem.line, check, "error", message)


def _shown(path: Path) -> str:
    """Relative to the working directory where it lies below it, which is what editors and annotations need."""
    path = path.absolute()
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()
