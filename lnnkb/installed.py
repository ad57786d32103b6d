"""Your toolchain: which packer this computer has, and what it is. Nothing is imported or run.

Every command asks here, so that a check speaks of the packer that a real run would use.
"""

import ast
import hashlib
import os
import re
import shutil
import sys
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lnnkb.errors import ToolchainError

PACKER, LINGER = "tpacker", "linger"
DISTRIBUTIONS = {PACKER: ("pythinker", "thinker"), LINGER: ("pylinger", "linger")}
PYTHON_SETTING = "LNNKB_PACKER_PYTHON"
COMPLETE = "lnnkb-installed"
"""The file that marks a private environment as finished. The newest is the one in use."""


@dataclass(frozen=True)
class InstalledPacker:
    origin: str
    """How it was found, in words."""
    stated: str | None
    digest: str = ""


def environments_folder() -> Path:
    if chosen := os.environ.get("LNNKB_HOME"):
        return Path(chosen) / "toolchains"
    from platformdirs import user_data_path

    return user_data_path("lnnkb") / "toolchains"


def chosen_python(given: Path | None = None) -> Path | None:
    """The given Python, else LNNKB_PACKER_PYTHON, else that of the last `lnnkb toolchain install`."""
    if chosen := given or os.environ.get(PYTHON_SETTING):
        return Path(shutil.which(chosen) or chosen).absolute()
    marks = environments_folder().glob(f"*/{COMPLETE}")
    newest = max(marks, key=lambda mark: mark.stat().st_mtime_ns, default=None)
    return newest and newest.parent / "bin" / "python"


def installed_packer() -> InstalledPacker | None:
    """That of the chosen Python, else tpacker on PATH, else one beside lnnkb."""
    if python := chosen_python():
        origin = PYTHON_SETTING if os.environ.get(PYTHON_SETTING) else "`lnnkb toolchain install`"
        return packer_beside(python, origin) or InstalledPacker(origin, None)
    program = shutil.which(PACKER)
    on_path = packer_beside(Path(program).resolve(), "PATH") if program else None
    return on_path or _packer_in([Path(entry) for entry in sys.path if entry], "this Python")


def remembered_packer() -> InstalledPacker | None:
    """As it was when this process first looked. Reading its source takes longer than many a check."""
    return _packer_under(*(os.environ.get(name) for name in (PYTHON_SETTING, "LNNKB_HOME", "PATH")))


@cache
def _packer_under(*_settings: str | None) -> InstalledPacker | None:
    return installed_packer()


def packer_beside(program: Path, origin: str = "") -> InstalledPacker | None:
    """In the environment whose bin folder holds the program."""
    prefix = program.parent.parent
    folders = [*prefix.glob("lib/python*/site-packages"), *prefix.glob("Lib/site-packages")]
    links = (line for folder in folders for file in folder.glob("*.pth") for line in file.read_bytes().splitlines())
    return _packer_in([*folders, *(Path(os.fsdecode(line)) for line in links if line.startswith(b"/"))], origin)


def _packer_in(folders: list[Path], origin: str) -> InstalledPacker | None:
    for package in (folder / PACKER for folder in folders):
        if os.access(package / "tpacker.py", os.R_OK):
            return InstalledPacker(origin, stated_version(package), packer_digest(package))
    # Before release 3 the program lay in another package, and an editable install may hide where it lies.
    versions = (installed_version(name, folders, PACKER) for name in DISTRIBUTIONS[PACKER])
    return next((InstalledPacker(origin, version) for version in versions if version), None)


def installed_version(distribution: str, folders: Iterable[Path] | None = None, program: str = "") -> str | None:
    """By default in this Python's own folders."""
    for folder in (Path(entry) for entry in sys.path if entry) if folders is None else folders:
        names = os.listdir(folder) if folder.is_dir() and os.access(folder, os.R_OK) else ()  # noqa: PTH208
        for name in names:
            stem, _, kind = name.rpartition(".")
            found, _, version = stem.partition("-")
            if found == distribution and kind in ("dist-info", "egg-info", "egg") and version[:1].isdigit():
                points = folder / name / ("EGG-INFO" if kind == "egg" else "") / "entry_points.txt"
                # An unrelated distribution may have the same name; it would not provide the program.
                if not points.is_file() or program.encode() in points.read_bytes():
                    return version.partition("-")[0]
    return None


def packer_digest(package: Path) -> str:
    """The same for a checkout and for what was installed from it, whichever line ends git gave it."""
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(package).as_posix(), path) for path in package.rglob("*.py")):
        digest.update(name.encode(errors="replace") + b"\0" + path.read_bytes().replace(b"\r", b"") + b"\0")
    return digest.hexdigest()[:12]


def stated_version(package: Path) -> str | None:
    """From what lies beside the package: the environment's metadata may describe another copy."""
    return next((text for text in _version_texts(package) if re.fullmatch(r"\d[\w.+!-]{0,40}", text)), None)


def _version_texts(package: Path) -> Iterator[str]:
    holder = package.parent
    if (holder / "setup.py").is_file():
        for node in ast.walk(parse_source(holder / "setup.py")):
            if isinstance(node, ast.keyword) and node.arg == "version" and isinstance(node.value, ast.Constant):
                yield str(node.value.value)
    records = [it for name in DISTRIBUTIONS[package.name] for it in holder.glob(f"{name}[-.]*-info/*")]
    records = [it for it in (*records, holder / "EGG-INFO" / "PKG-INFO") if it.name in ("METADATA", "PKG-INFO")]
    # Thinker's distribution changed its name between releases, so an upgrade can leave the older record behind.
    for record in sorted(filter(Path.is_file, records), key=lambda it: -it.stat().st_mtime):
        yield from re.findall(r"^Version: *(\S+)", record.read_text("utf-8", errors="replace"), re.MULTILINE)


def parse_source(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the vendor's strings have invalid escapes
            return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ToolchainError(f"{path} is not valid Python: {error}") from None
