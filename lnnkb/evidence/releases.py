"""Making room in a matrix for the measurements of another copy of the packer."""

import io
import shutil
from pathlib import Path

from packaging.version import InvalidVersion, Version
from ruamel.yaml import YAML
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from lnnkb.errors import UsageError
from lnnkb.files import decode_text, write_atomically
from lnnkb.records.matrix import Matrix, version_key


def release_name(text: str) -> str:
    """The canonical spelling, which is also safe as the name of an evidence folder."""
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


def add_release(matrix: Matrix, version: str, commit: str | None) -> Matrix:
    """Enter the release in toolchains.yaml with the defaults of the nearest, and no evidence."""
    nearest, path = matrix.nearest_release(version), matrix.files["toolchains.yaml"]
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    record = yaml.load(decode_text(path.read_bytes()))
    entry = {
        "version": DoubleQuotedScalarString(version),
        "repository": nearest.repository,
        "commit": commit or "",
        "default_platform": nearest.default_platform,
        "option_defaults": dict(nearest.option_defaults),
    }
    older = sum(version_key(release) <= version_key(version) for release in matrix.releases)
    record["thinker"].insert(older, entry)
    text = io.StringIO()
    yaml.dump(record, text)
    write_atomically(path, text.getvalue())
    return Matrix(matrix.roots[0])
