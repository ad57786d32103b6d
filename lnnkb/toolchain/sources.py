"""Finding a user's own Thinker and Linger. None of their code is run."""

import json
import os
import shutil
import subprocess
from pathlib import Path

from lnnkb.errors import ToolchainError, UsageError
from lnnkb.installed import DISTRIBUTIONS

_HOLDERS = (".", "tools", "*", "*/tools", "lib/python*/site-packages", "Lib/site-packages")
"""Where a package lies in a checkout, in a folder of checkouts, and in a virtual environment."""
_LOCATE = (
    "import importlib.util as u, json, sys; sys.path[:] = [p for p in sys.path if p];"
    "print(json.dumps({n: getattr(u.find_spec(n), 'origin', None) for n in sys.argv[1:]}))"
)


def packages_under(root: Path) -> dict[str, Path]:
    """The folders of the vendor's packages, by name."""
    if not root.is_dir():
        raise UsageError(f"{str(root)!r} is not a folder")
    root, found = root.resolve(), {}
    for name in DISTRIBUTIONS:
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
    command = [shutil.which(python) or str(python), "-c", _LOCATE, *DISTRIBUTIONS]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=clean, timeout=60, check=True)
        origins = json.loads(done.stdout.splitlines()[-1])
        return {name: Path(origins[name]).parent for name in DISTRIBUTIONS if origins[name]}
    except OSError as error:
        raise ToolchainError(f"cannot start {python}: {error.strerror}") from None
    except (subprocess.SubprocessError, ValueError, LookupError, TypeError):
        raise ToolchainError(f"{python} does not answer as a Python 3 interpreter") from None


def checkout_commit(package: Path) -> str | None:
    """HEAD, if git tracks the package. An environment inside some other repository has none."""
    command = ["git", "-C", str(package), "rev-parse", "HEAD", "HEAD:./__init__.py"]
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=30, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.split()[0]
