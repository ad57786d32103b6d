"""The private environment in which the vendor's packer runs."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from platformdirs import user_data_path

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.sources import PACKER, packages_under

_COMPLETE = "lnnkb-installed"


def installable_release(matrix: Matrix, release: str | None = None) -> str:
    """The given release, or the newest that the matrix knows how to install."""
    known = [version for version, record in matrix.releases.items() if record.install]
    if not known or release not in (None, *known):
        raise UsageError(f"Thinker {release} cannot be installed by lnnkb; it can install {', '.join(known) or 'none'}")
    return release or known[-1]


def environment_folder(release: str) -> Path:
    return Path(os.environ.get("LNNKB_HOME") or user_data_path("lnnkb")) / "toolchains" / release


def find_packer_python(matrix: Matrix, given: Path | None = None) -> Path | None:
    """The given Python, else LNNKB_PACKER_PYTHON, else the newest environment that `toolchain install` made."""
    if chosen := given or os.environ.get("LNNKB_PACKER_PYTHON"):
        return Path(shutil.which(chosen) or chosen).absolute()
    folders = [environment_folder(version) for version in reversed(matrix.releases)]
    return next((folder / "bin" / "python" for folder in folders if (folder / _COMPLETE).exists()), None)


def open_packer(matrix: Matrix, python: Path | None = None, root: Path | None = None) -> Packer:
    """With `root`, the packer of that checkout runs, and the Python only lends it its libraries."""
    if root and PACKER not in (packages := packages_under(root)):
        raise UsageError(f"found no tpacker under {root}; name a checkout of Thinker")
    if not (found := find_packer_python(matrix, python)):
        raise ToolchainError(
            "the packer is not installed; run `lnnkb toolchain install`, or name its Python with --python"
        )
    if root:
        return Packer(found, {"PYTHONPATH": str(packages[PACKER].parent), "PYTHONDONTWRITEBYTECODE": "1"})
    return Packer(found)


def install(matrix: Matrix, release: str, python: Path | None, say: Callable[[str], None]) -> Path:
    """Make the environment unless a working one is there, and give its Python."""
    recipe = matrix.releases[release].install
    assert recipe
    folder = environment_folder(release)
    own_python, pins = folder / "bin" / "python", "\n".join(recipe.requirements)
    try:
        if (folder / _COMPLETE).read_text() == pins:
            Packer(own_python).close()
            return own_python
    except (OSError, ToolchainError):
        pass  # absent or broken: make it anew
    base = python or _python_for(recipe.pythons)
    say(f"Installing {' '.join(recipe.requirements)} into {folder}")
    _run([str(base), "-m", "venv", "--clear", str(folder)])
    _run([str(own_python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *recipe.requirements])
    Packer(own_python).close()
    (folder / _COMPLETE).write_text(pins)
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
