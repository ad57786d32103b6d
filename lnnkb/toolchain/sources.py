"""Finding a user's own Thinker and Linger, and the releases that they state. None of their code is run."""

import ast
import json
import os
import re
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path

from lnnkb.errors import ToolchainError, UsageError

PACKER, LINGER = "tpacker", "linger"
_DISTRIBUTIONS = {PACKER: ("pythinker", "thinker"), LINGER: ("pylinger", "linger")}
_HOLDERS = (".", "tools", "*", "*/tools", "lib/python*/site-packages", "Lib/site-packages")
"""Where a package lies in a checkout, in a folder of checkouts, and in a virtual environment."""
_LOCATE = (
    "import importlib.util as u, json, sys; sys.path[:] = [p for p in sys.path if p];"
    "print(json.dumps({n: getattr(u.find_spec(n), 'origin', None) for n in sys.argv[1:]}))"
)


def packages_under(root: Path) -> dict[str, Path]:
    """The folders of the vendor's packages, by name."""
    if not root.is_dir():
        raise UsageError(f"--toolchain-root: {str(root)!r} is not a folder")
    root, found = root.resolve(), {}
    for name in _DISTRIBUTIONS:
        patterns = (f"{holder}/{name}/__init__.py" for holder in _HOLDERS)
        tiers = [[root / "__init__.py"] if root.name == name else [], *(sorted(root.glob(it)) for it in patterns)]
        if files := next(filter(None, ([file for file in tier if file.is_file()] for tier in tiers)), None):
            if len(files) > 1:
                raise UsageError(f"both {files[0].parent} and {files[1].parent} hold {name}; name one of them")
            found[name] = files[0].parent
    return found


def packages_of(python: Path) -> dict[str, Path]:
    """Asks the interpreter where it would find the packages, which imports none of them."""
    clean = {key: value for key, value in os.environ.items() if key not in ("PYTHONPATH", "PYTHONHOME")}
    command = [shutil.which(python) or str(python), "-c", _LOCATE, *_DISTRIBUTIONS]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=clean, timeout=60, check=True)
        origins = json.loads(done.stdout.splitlines()[-1])
        return {name: Path(origins[name]).parent for name in _DISTRIBUTIONS if origins[name]}
    except OSError as error:
        raise ToolchainError(f"cannot start {python}: {error.strerror}") from None
    except (subprocess.SubprocessError, ValueError, LookupError, TypeError):
        raise ToolchainError(f"{python} does not answer as a Python 3 interpreter") from None


def stated_version(package: Path) -> str | None:
    """From what lies beside the package: the environment's metadata may describe another copy."""
    return next((text for text in _version_texts(package) if re.fullmatch(r"\d[\w.+!-]{0,40}", text)), None)


def _version_texts(package: Path) -> Iterator[str]:
    holder = package.parent
    if (holder / "setup.py").is_file():
        for node in ast.walk(parse_source(holder / "setup.py")):
            if isinstance(node, ast.keyword) and node.arg == "version" and isinstance(node.value, ast.Constant):
                yield str(node.value.value)
    records = [it for name in _DISTRIBUTIONS[package.name] for it in holder.glob(f"{name}[-.]*-info/*")]
    records = [it for it in (*records, holder / "EGG-INFO" / "PKG-INFO") if it.name in ("METADATA", "PKG-INFO")]
    # Thinker's distribution changed its name between releases, so an upgrade can leave the older record behind.
    for record in sorted(filter(Path.is_file, records), key=lambda it: -it.stat().st_mtime):
        yield from re.findall(r"^Version: *(\S+)", record.read_text("utf-8", errors="replace"), re.MULTILINE)


def checkout_commit(package: Path) -> str | None:
    """HEAD, if git tracks the package. An environment inside some other repository has none."""
    command = ["git", "-C", str(package), "rev-parse", "HEAD", "HEAD:./__init__.py"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.split()[0]


def parse_source(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # the vendor's strings have invalid escapes
            return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise ToolchainError(f"{path} is not valid Python: {error}") from None
