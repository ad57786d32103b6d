"""Keeping the compiled matrix between runs. A cache that is missing, corrupt or read-only only costs time."""

import contextlib
import hashlib
import io
import os
import pickle
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from lnnkb.errors import RecordError
from lnnkb.files import write_atomically

_COMPILED = "lnnkb.records.compiled."
_KEPT = 16
_CHECKSUM_BYTES = 32


def compiled_kinds(files: Mapping[str, Path]) -> dict[str, bytes]:
    """Each kind of record, packed apart so that a command unpacks only the kinds it uses."""
    path = _cache_folder() / f"matrix-{_content_key(files)}.bin"
    with contextlib.suppress(OSError, pickle.UnpicklingError):
        content = path.read_bytes()
        checksum, payload = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
        if hashlib.sha256(payload).digest() == checksum:
            return dict(unpack(payload))

    from lnnkb.records.compile import compile_matrix

    kinds = {kind: pickle.dumps(records) for kind, records in compile_matrix(files).items()}
    payload = pickle.dumps(kinds)
    with contextlib.suppress(OSError):
        write_atomically(path, hashlib.sha256(payload).digest() + payload)
        for old in sorted(path.parent.glob("matrix-*.bin"), key=lambda it: it.stat().st_mtime)[:-_KEPT]:
            old.unlink()
    return kinds


class _PlainUnpickler(pickle.Unpickler):
    """Builds data and nothing else, whoever wrote the file."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name) if module.startswith(_COMPILED) and name.isidentifier() else None
        if not (isinstance(found, type) and is_dataclass(found)):
            raise pickle.UnpicklingError(f"{module}.{name} does not belong in a compiled matrix")
        return found


def unpack(payload: bytes) -> Any:
    return _PlainUnpickler(io.BytesIO(payload)).load()


def _cache_folder() -> Path:
    if chosen := os.environ.get("LNNKB_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("lnnkb")


def _content_key(files: Mapping[str, Path]) -> str:
    """Covers the compiler's own source too, so an upgrade never meets an older form."""
    key = hashlib.sha256()
    records = Path(__file__).parent
    sources = (*records.rglob("*.py"), *(records.parent / "engine" / "kernels").glob("*.py"))
    compiler = {path.name + path.parent.name: path for path in sorted(sources)}
    for name, path in (*compiler.items(), *files.items()):
        try:
            content = _head(path)
        except OSError as error:
            raise RecordError(f"cannot read {path}: {error.strerror}") from None
        key.update(f"{name}\0{len(content)}\0".encode(errors="replace") + content)
    return key.hexdigest()[:24]


def _head(path: Path) -> bytes:
    """As much as a record may hold, and a little more. Unbuffered, since every run reads every file."""
    descriptor = os.open(path, os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0))
    try:
        return os.read(descriptor, min(os.fstat(descriptor).st_size, 1 << 21))
    finally:
        os.close(descriptor)
