"""The private environment in which the vendor's packer runs."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from packaging.requirements import Requirement

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.installed import (
    COMPLETE,
    DISTRIBUTIONS,
    PACKER,
    chosen_python,
    environments_folder,
    packer_digest,
    stated_version,
)
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.release import Installation
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.programs import python_behind
from lnnkb.toolchain.sources import packages_under

_Say = Callable[[str], None]
_BUILT = (".*", "build", "dist", "*.egg-info", "__pycache__")


def find_packer_python(matrix: Matrix, given: Path | None = None) -> Path | None:
    """The given Python, else LNNKB_PACKER_PYTHON, else that of the last `toolchain install`."""
    return chosen_python(given)


def open_packer(matrix: Matrix, python: Path | None = None, root: Path | None = None) -> Packer:
    """With `root`, the packer of that checkout runs, and the Python only lends it its libraries."""
    package = _packer_under(root) if root else None
    if not (found := chosen_python(python) or python_behind(PACKER)):
        raise ToolchainError(
            "the packer is not installed; run `lnnkb toolchain install`, or name its Python with --python"
        )
    if package:
        return Packer(found, {"PYTHONPATH": str(package.parent), "PYTHONDONTWRITEBYTECODE": "1"})
    return Packer(found)


def install_release(matrix: Matrix, release: str | None, python: Path | None, say: _Say) -> tuple[str, Path]:
    """A release that has a package, by default the newest. Gives the release and its Python."""
    recipes = _recipes(matrix)
    if release not in (None, *recipes):
        raise UsageError(
            f"Thinker {release} has no package; name the folder of a checkout of it. "
            f"Without one, lnnkb can install {', '.join(recipes)}"
        )
    release = release or list(recipes)[-1]
    recipe = recipes[release]
    return release, _install(release, recipe.requirements, recipe.pythons, python, say)


def install_checkout(matrix: Matrix, root: Path, python: Path | None, say: _Say) -> tuple[str, Path]:
    """The checkout's tools with the libraries that the packaged release works with. The checkout is only read."""
    package = _packer_under(root)
    if not (package.parent / "setup.py").is_file():
        raise UsageError(f"there is no setup.py in {package.parent}; name a checkout of Thinker")
    digest, recipe = packer_digest(package), list(_recipes(matrix).values())[-1]
    release = matrix.release_of_packer(digest, stated_version(package)) or digest
    libraries = [line for line in recipe.requirements if Requirement(line).name not in DISTRIBUTIONS[PACKER]]
    with tempfile.TemporaryDirectory(prefix="lnnkb-") as scratch:
        # pip builds in place.
        copy = shutil.copytree(package.parent, Path(scratch, "thinker"), ignore=shutil.ignore_patterns(*_BUILT))
        return release, _install(release, libraries, recipe.pythons, python, say, (copy, digest))


def _recipes(matrix: Matrix) -> dict[str, Installation]:
    if recipes := {version: record.install for version, record in matrix.releases.items() if record.install}:
        return recipes
    raise UsageError("no release in the matrix says how to install it")


def _packer_under(root: Path) -> Path:
    if PACKER not in (packages := packages_under(root)):
        raise UsageError(f"found no tpacker under {root}; name a checkout of Thinker")
    return packages[PACKER]


def _install(
    release: str,
    requirements: Sequence[str],
    pythons: Sequence[str],
    python: Path | None,
    say: _Say,
    source: tuple[Path, str] | None = None,
) -> Path:
    """Make the environment unless a working one is there. `source` is a folder to install too, and its digest."""
    folder = environments_folder() / release
    own_python, content = folder / "bin" / "python", "\n".join((*requirements, *(source[1:] if source else ())))
    try:
        if (folder / COMPLETE).read_text() == content:
            Packer(own_python).close()
            (folder / COMPLETE).touch()
            return own_python
    except (OSError, ToolchainError):
        pass  # absent or broken: make it anew
    base = python or _python_for(pythons)
    say(f"Installing {'the checkout with ' if source else ''}{' '.join(requirements)} into {folder}")
    _run([str(base), "-m", "venv", "--clear", str(folder)])
    pip = [str(own_python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _run([*pip, *requirements, *([str(source[0])] if source else ())])
    Packer(own_python).close()
    (folder / COMPLETE).write_text(content)
    return own_python


def _python_for(versions: Sequence[str]) -> Path:
    if f"{sys.version_info.major}.{sys.version_info.minor}" in versions:
        return Path(sys.executable)
    for version in versions:
        if found := shutil.which(f"python{version}"):
            return Path(found)
    raise ToolchainError(f"the packer needs Python {' or '.join(versions)}; install one, or name it with --python")


def _run(command: list[str]) -> None:
    clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "PYTHONHOME")}
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=clean, check=False)
    except OSError as error:
        raise ToolchainError(f"cannot start {command[0]}: {error.strerror}") from None
    if done.returncode:
        cause = " ".join((done.stderr or done.stdout).strip().splitlines()[-2:])
        raise ToolchainError(f"`{' '.join(command[1:4])}` failed: {cause}")
