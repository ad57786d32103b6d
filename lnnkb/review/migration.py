"""What `lnnkb fmt` does for a matrix of format 1 beyond laying out each record: its releases and its evidence."""

import io
from pathlib import Path

from ruamel.yaml import YAML

from lnnkb.evidence.jobs import Ledger
from lnnkb.evidence.store import store
from lnnkb.files import write_atomically
from lnnkb.records.kinds import kind_of
from lnnkb.records.loading import read_data
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.matrix import Matrix
from lnnkb.records.upgrade import has_format_1, listed_releases, upgraded_record


def outdated_files(folder: Path) -> list[Path]:
    files = matrix_files(matrix_roots(folder)[-1:])
    paths = (path for file, path in files.items() if kind_of(file) in ("evidence", "toolchains"))
    return [path for path in paths if has_format_1(read_data(path))]


def rewrite_outdated(folder: Path) -> None:
    """The matrix opens with the same content after each step."""
    matrix = Matrix(folder)
    written = {file: read_data(path) for file, path in matrix.files.items()}
    if releases := listed_releases(written):
        for file, record in releases.items():
            _write(matrix.roots[-1] / file, record)
        _write(matrix.files["toolchains.yaml"], upgraded_record("toolchains.yaml", written["toolchains.yaml"]))
    store(Ledger(Matrix(folder)))


def _write(path: Path, record: object) -> None:
    text = io.StringIO()
    YAML().dump(record, text)
    write_atomically(path, text.getvalue())
