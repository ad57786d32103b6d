"""What `lnnkb fmt` does for an older matrix beyond laying out each record: what moves to other files."""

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
from lnnkb.records.upgrade import has_format_1, listed_releases, listed_replacements, upgraded_record


def outdated_files(folder: Path) -> list[Path]:
    files = matrix_files(matrix_roots(folder)[-1:])
    kinds = ("evidence", "toolchains", "layers")
    written = {file: read_data(path) for file, path in files.items() if kind_of(file) in kinds}
    listing = {file for file, _, _ in listed_replacements(written)}
    return [files[file] for file, data in written.items() if has_format_1(data) or file in listing]


def rewrite_outdated(folder: Path) -> None:
    """The matrix opens with the same content after each step."""
    matrix = Matrix(folder)
    written = {file: read_data(path) for file, path in matrix.files.items()}
    for holder, file, record in listed_replacements(written):
        _write(matrix.roots[-1] / file, record)
        _write(matrix.files[holder], upgraded_record(holder, written[holder]))
    if releases := listed_releases(written):
        for file, record in releases.items():
            _write(matrix.roots[-1] / file, record)
        _write(matrix.files["toolchains.yaml"], upgraded_record("toolchains.yaml", written["toolchains.yaml"]))
    store(Ledger(Matrix(folder)))


def _write(path: Path, record: object) -> None:
    text = io.StringIO()
    YAML().dump(record, text)
    write_atomically(path, text.getvalue())
