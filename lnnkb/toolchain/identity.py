"""Telling which packer and which simulator these are. None of their code is run."""

import hashlib
import re
from pathlib import Path

_PROGRAM_FILES = ("libthinker.so", "libthinker.dylib", "test_thinker")
_STATED = re.compile(rb"\0([1-9]\d?\.\d{1,2}\.\d{1,3})\0")


def packer_digest(package: Path) -> str:
    """The same for a checkout and for what was installed from it, whichever line ends git gave it."""
    digest = hashlib.sha256()
    for name, path in sorted((path.relative_to(package).as_posix(), path) for path in package.rglob("*.py")):
        digest.update(name.encode(errors="replace") + b"\0" + path.read_bytes().replace(b"\r", b"") + b"\0")
    return digest.hexdigest()[:12]


def simulator_identity(folder: Path) -> tuple[str, str]:
    """The release that was compiled into it, if that can be told, and a digest of the build."""
    content = next(path for name in _PROGRAM_FILES if (path := folder / name).is_file()).read_bytes()
    stated = set(_STATED.findall(content))
    return stated.pop().decode() if len(stated) == 1 else "", hashlib.sha256(content).hexdigest()[:12]
