"""Making room in a matrix for the measurements of another copy of the packer."""

import json
import shutil
from pathlib import Path
from typing import Any

from packaging.version import InvalidVersion, Version

from lnnkb.errors import UsageError
from lnnkb.files import write_atomically
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import FORMAT_VERSION


def release_name(text: str) -> str:
    """The canonical spelling, which is also safe as the name of a file."""
    try:
        return str(Version(text))
    except InvalidVersion:
        raise UsageError(f"{text!r} is not a release number such as 3.1.0, or 3.1.0+ours for a fork") from None


def copy_matrix(matrix: Matrix, folder: Path) -> Matrix:
    """A whole matrix in `folder`, with any overlay merged in."""
    for file, source in matrix.files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, folder / file)
    return Matrix(folder)


def write_release(folder: Path, version: str, **fields: Any) -> Path:
    """JSON's values are YAML's too; `lnnkb fmt` lays them out."""
    record = {"format_version": FORMAT_VERSION, "version": version, **fields}
    path = folder / "releases" / f"{version}.yaml"
    write_atomically(path, "".join(f"{key}: {json.dumps(value)}\n" for key, value in record.items() if value))
    return path
