"""What is compared: a folder, a git revision, the bundled matrix, or a release."""

import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from lnnkb.errors import RecordError, UsageError
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.matrix import Matrix
from lnnkb.records.problems import InvalidMatrix

BUNDLED = "bundled"


@dataclass(frozen=True)
class Side:
    name: str
    matrix: Matrix
    release: str | None = None
    """Set where two releases of one matrix are compared."""


def open_sides(old: str, new: str, folder: Path | None = None) -> tuple[Side, Side]:
    """`folder` is the matrix whose releases are meant, or the place of the matrix within the repository."""
    names = [name.removeprefix("v") for name in (old, new)]
    if all(name[:1].isdigit() and "." in name for name in names) and not any(Path(it).is_dir() for it in (old, new)):
        matrix = Matrix(folder)
        if all(name in matrix.releases for name in names) or not all(_commit(name, folder) for name in (old, new)):
            before, after = (Side(f"Thinker {name}", matrix, matrix.release(name).version) for name in names)
            return before, after
    return Side(old, _open(old, folder)), Side(new, _open(new, folder))


def _open(name: str, folder: Path | None) -> Matrix:
    if name and Path(name).is_dir():
        # With --matrix, `.` is the working tree's counterpart of a revision.
        return Matrix(folder if folder and name == "." else name)
    if name == BUNDLED:
        return Matrix()
    if not (commit := _commit(name, folder)):
        raise UsageError(f"{name!r} is not a folder, a git revision or a recorded release (which goes with another)")
    top = Path(_git(folder, "rev-parse", "--show-toplevel").decode(errors="surrogateescape").rstrip("\r\n"))
    roots = matrix_roots(folder) if folder else []
    within = roots[-1].resolve().relative_to(top.resolve()).as_posix() if folder else "matrix"
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as scratch:
        _extract(top, commit, within, Path(scratch))
        if not matrix_files([Path(scratch)]):
            if len(roots) > 1:
                return Matrix()  # the overlay did not exist yet
            raise UsageError(f"{name} has no records in {within}/; name their folder with --matrix")
        try:
            return Matrix(scratch)
        except InvalidMatrix as error:
            raise RecordError(str(error.problems[0]).replace(scratch, f"{name}:{within}")) from None


def _commit(name: str, folder: Path | None) -> str | None:
    try:
        found = _git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")
    except _GitRefused as refusal:
        if str(refusal) and "not a git repository" not in str(refusal):
            raise
        return None
    return found.decode().strip()


def _extract(top: Path, commit: str, within: str, destination: Path) -> None:
    """Only the records are read from the revision; nothing in it is run, and the working tree is not touched."""
    blobs: dict[Path, bytes] = {}
    for entry in _git(top, "ls-tree", "-r", "-z", commit, "--", f"{within}/").split(b"\0")[:-1]:
        details, _, name = entry.partition(b"\t")
        mode, _, blob = details.split()
        path = PurePosixPath(name.decode(errors="surrogateescape")).relative_to(within)
        if path.suffix.lower() in (".yaml", ".yml", ".json"):
            if not mode.startswith(b"100") or ".." in path.parts:
                raise UsageError(f"{within}/{path} is not a plain file in {commit[:12]}; compare folders instead")
            blobs[destination / path] = blob
    contents, position = _git(top, "cat-file", "--batch", given=b"".join(it + b"\n" for it in blobs.values())), 0
    for file in blobs:
        start = contents.index(b"\n", position) + 1
        if not (size := contents[position:start].split()[-1]).isdigit():
            raise UsageError(f"the repository lacks files of {commit[:12]}; fetch it in full")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(contents[start : start + int(size)])
        position = start + int(size) + 1


class _GitRefused(UsageError):
    pass


def _git(folder: Path | None, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--literal-pathspecs", "-C", str(folder or "."), *arguments]
    try:
        done = subprocess.run(command, input=given, capture_output=True, check=False, env={**os.environ, "LC_ALL": "C"})
    except OSError as error:
        raise UsageError(f"cannot start git, which is needed to read a revision: {error.strerror}") from None
    if done.returncode:
        raise _GitRefused(" ".join(done.stderr.decode(errors="replace").split()))
    return done.stdout
