"""Finding the compiled matrix: shipped with an installed copy, kept from an earlier run, or compiled now.

It is named by a hash of the records and of the compiler. For the bundled records, the files' times spare that hash.
A cache that is missing, corrupt or read-only only costs time.
"""

import contextlib
import os
import pickle
import time
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from lnnkb.errors import RecordError
from lnnkb.files import write_atomically
from lnnkb.records.location import SHIPPED, matrix_files, matrix_roots
from lnnkb.records.packing import Parts, from_file, pack, to_file

_COMPILER = (Path(__file__).parent,)
_KEPT = 16
_SETTLING_NS = 2 * 10**9
"""An installer writes its files within this time, and no file system's clock is coarser."""


def compiled_parts(roots: list[Path]) -> Parts:
    changed = _last_change([*roots, *_COMPILER]) if roots == matrix_roots(None) else None
    shipped = _load(SHIPPED)
    if shipped and changed and changed <= _changed_at(SHIPPED.stat()) + _SETTLING_NS:
        return shipped[1]
    folder = _cache_folder()
    # Which compiled matrix the bundled records gave, the last time that they had this time of change.
    memo = folder / f"checkout-{zlib.crc32(os.fsencode(roots[0])):08x}-{changed}.key"
    with contextlib.suppress(OSError, ValueError):
        if changed and (kept := _load(folder / f"matrix-{memo.read_text('ascii')}.bin")):
            return kept[1]
    files = matrix_files(roots)
    key = _content_key(files)
    if shipped and shipped[0] == key:
        return shipped[1]
    path = folder / f"matrix-{key}.bin"
    parts = kept[1] if (kept := _load(path)) else _compile(files)
    with contextlib.suppress(OSError):
        if not kept:
            write_atomically(path, to_file(key, parts))
        if changed and changed + _SETTLING_NS < time.time_ns() and changed == _last_change([*roots, *_COMPILER]):
            write_atomically(memo, key)
        for pattern in ("matrix-*.bin", "checkout-*.key"):
            for old in sorted(folder.glob(pattern), key=lambda file: file.stat().st_mtime)[:-_KEPT]:
                old.unlink()
    return parts


def shipped_form() -> bytes:
    """The bundled records, compiled for a wheel."""
    files = matrix_files(matrix_roots(None))
    return to_file(_content_key(files), _compile(files))


def _compile(files: Mapping[str, Path]) -> Parts:
    from lnnkb.records.compile import compile_matrix

    return pack(compile_matrix(files))


def _load(path: Path) -> tuple[str, Parts] | None:
    try:
        return from_file(path.read_bytes())
    except (OSError, pickle.UnpicklingError):
        return None


def _changed_at(status: os.stat_result) -> int:
    return max(status.st_mtime_ns, status.st_ctime_ns)


def _last_change(folders: Iterable[Path]) -> int | None:
    """When a file in them was last written, added or removed. None if that cannot be told."""
    pending = [str(folder) for folder in folders]
    latest = 0
    try:
        for folder in pending:
            with os.scandir(folder) as found:
                entries = [entry for entry in found if entry.name != "__pycache__"]
            pending += [entry.path for entry in entries if entry.is_dir(follow_symlinks=False)]
            files = [entry.stat() for entry in entries if entry.is_file()]
            # Python writes its own cache into the compiler's folders, so there only the files tell.
            own = [] if any(entry.name == "__init__.py" for entry in entries) else [os.stat(folder)]  # noqa: PTH116
            latest = max([latest, *map(_changed_at, files + own)])
    except OSError:
        return None
    return latest


def _cache_folder() -> Path:
    if chosen := os.environ.get("LNNKB_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("lnnkb")


def _content_key(files: Mapping[str, Path]) -> str:
    """Covers the compiler's own source too, so an upgrade never meets an older form."""
    from hashlib import sha256

    key = sha256()
    sources = sorted(path for folder in _COMPILER for path in folder.rglob("*.py"))
    for name, path in (*((path.name + path.parent.name, path) for path in sources), *files.items()):
        try:
            content = _head(path)
        except OSError as error:
            raise RecordError(f"cannot read {path}: {error.strerror}") from None
        key.update(f"{name}\0{len(content)}\0".encode(errors="replace") + content)
    return key.hexdigest()[:24]


def _head(path: Path) -> bytes:
    """As much as a record may hold, and a little more. It does not wait for a pipe."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0))
    try:
        return os.read(descriptor, min(os.fstat(descriptor).st_size, 1 << 21))
    finally:
        os.close(descriptor)
