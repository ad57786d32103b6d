"""Finding the files of a matrix."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from lnnkb.errors import UsageError
from lnnkb.files import real_path

_PACKAGE = Path(__file__).parent.parent
SHIPPED = _PACKAGE / "_data" / "records.compiled"
"""The bundled matrix in its compiled form; only an installed copy has it."""
_SUFFIXES = {"yaml": "yaml", "yml": "yaml", "json": "json"}
_RECORD_SUFFIX = re.compile(r"(?i)\.(ya?ml|json)\W")
_BACKUP = re.compile(r"(~|\.(bak|orig|rej|old|swp|disabled|off)|:Zone\.Identifier)$")


def data_folder(name: str) -> Path:
    """`matrix` or `schema`: inside the installed package, or at the top of a checkout."""
    installed = _PACKAGE / "_data" / name
    return installed if installed.is_dir() else _PACKAGE.parent / name


def matrix_roots(folder: str | os.PathLike[str] | None) -> list[Path]:
    """The folders that make up the matrix, base first. One without toolchains.yaml overlays the bundled matrix."""
    if folder is None:
        return [data_folder("matrix")]
    root = Path(folder)
    if not root.is_dir():
        raise UsageError(f"the matrix folder {str(root)!r} does not exist")
    if (root / "matrix" / "toolchains.yaml").is_file():
        root /= "matrix"
    files = matrix_files([root])
    if not files:
        raise UsageError(f"the matrix folder {str(root)!r} holds no records")
    return [root] if "toolchains.yaml" in files else [data_folder("matrix"), root]


def matrix_files(roots: list[Path]) -> dict[str, Path]:
    """Each record's path within the matrix, and its file. A later root replaces the file of the same path."""
    files: dict[str, Path] = {}
    for root in roots:
        own: dict[str, Path] = {}
        for file, path in _records_in(root, "", (real_path(root),)):
            if own.setdefault(file, path) != path:
                raise UsageError(f"{own[file]} and {path} are the same record; keep one of them")
        files |= own
    return dict(sorted(files.items()))


def _records_in(folder: Path, prefix: str, entered: tuple[Path, ...]) -> Iterator[tuple[str, Path]]:
    """Links are followed. What looks like a record and cannot be read as one is refused, never skipped."""
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name, path = entry.name, folder / entry.name
        stem, _, suffix = name.rpartition(".")
        if name.startswith((".", "#")) or name == "__MACOSX":
            continue
        if entry.is_dir():
            if (real := real_path(path)) in entered:
                raise UsageError(f"{path} is a link to a folder that holds it")
            yield from _records_in(path, f"{prefix}{name}/", (*entered, real))
        elif entry.is_symlink() and not path.exists():
            raise UsageError(f"{path} is a link to nothing")
        elif spelled := _SUFFIXES.get(suffix.lower()):
            yield f"{prefix}{stem}.{spelled}", path
        elif entry.is_file() and _is_misnamed_record(path):
            raise UsageError(f"{path} would be skipped, since a record's name ends in .yaml; rename it or move it away")


def _is_misnamed_record(path: Path) -> bool:
    """Notepad adds .txt to a name. Backups, which editors and git leave beside a file, are meant to be skipped."""
    if _BACKUP.search(path.name):
        return False
    if _RECORD_SUFFIX.search(path.name):
        return True
    with path.open("rb") as file:
        return path.suffix.lower() != ".md" and b"\nformat_version:" in b"\n" + file.read(400)


def is_bundled(path: Path) -> bool:
    return path.is_relative_to(data_folder("matrix"))


def replaces_bundled(file: str, path: Path) -> bool:
    return not is_bundled(path) and (data_folder("matrix") / file).is_file()
