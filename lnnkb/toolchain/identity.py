"""Telling which simulator this is. None of its code is run."""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from lnnkb.errors import UsageError
from lnnkb.records.matrix import Matrix, version_key
from lnnkb.toolchain.simulator import Simulator

_PROGRAM_FILES = ("libthinker.so", "libthinker.dylib", "test_thinker")
_STATED = re.compile(rb"\0([1-9]\d?\.\d{1,2}\.\d{1,3})\0")


def simulator_identity(folder: Path) -> tuple[str, str]:
    """The release that was compiled into it, if that can be told, and a digest of the build."""
    content = next(path for name in _PROGRAM_FILES if (path := folder / name).is_file()).read_bytes()
    stated = set(_STATED.findall(content))
    return stated.pop().decode() if len(stated) == 1 else "", hashlib.sha256(content).hexdigest()[:12]


def check_simulators(
    matrix: Matrix, named: str | None, digest: str, stated: str | None, simulators: Mapping[str, Simulator]
) -> None:
    """Refuse a simulator of another release than the packer's.

    `named` is what the user calls the packer; `digest` and `stated` are its own. A packer that was measured is known
    by its digest, since one release calls itself by the number of the one before it.
    """
    measured = [name for name, record in matrix.releases.items() if digest in record.packers]
    release = named if named in measured else next(reversed(measured), named or stated)
    if not release:
        return
    recorded = matrix.releases[release].runtimes_state if release in matrix.releases else []
    fitting = [version_key(name) for name in recorded or (release, stated) if name]
    for platform, simulator in simulators.items():
        built_from, _ = simulator_identity(simulator.folder)
        if built_from and version_key(built_from) not in fitting:
            raise UsageError(
                f"the {platform} simulator in {simulator.folder} was built from Thinker {built_from}, "
                f"but the packer is {release}; use both from one checkout"
            )
