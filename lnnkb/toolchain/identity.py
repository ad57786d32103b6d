"""Telling which simulator this is. None of its code is run."""

import hashlib
import re
from pathlib import Path

_PROGRAM_FILES = ("libthinker.so", "libthinker.dylib", "test_thinker")
_STATED = re.compile(rb"\0([1-9]\d?\.\d{1,2}\.\d{1,3})\0")


def simulator_identity(folder: Path) -> tuple[str, str]:
    """The release that was compiled into it, if that can be told, and a digest of the build."""
    content = next(path for name in _PROGRAM_FILES if (path := folder / name).is_file()).read_bytes()
    stated = set(_STATED.findall(content))
    return stated.pop().decode() if len(stated) == 1 else "", hashlib.sha256(content).hexdigest()[:12]
