"""Reading text as people save it, and writing files without losing anything."""

import json
import os
from pathlib import Path

_CLUTTER = (".ds_store", "thumbs.db", "desktop.ini", ".directory", ".ipynb_checkpoints", "__macosx")


def decode_text(data: bytes) -> str:
    """Text in the Unicode forms that JSON and YAML allow, with plain newlines. Raises UnicodeDecodeError."""
    return data.decode(json.detect_encoding(data)).replace("\r\n", "\n").replace("\r", "\n")


def is_clutter(path: Path) -> bool:
    """Whether it is, or lies in, what a file manager or notebook leaves in a folder that it has shown."""
    return any(part.lower() in _CLUTTER or part.startswith("._") for part in path.parts)


def real_path(path: Path) -> Path:
    """Where a path leads, existing or not. For a loop of links this raises OSError, as `resolve` does not."""
    try:
        return Path(os.path.realpath(path, strict=True))
    except FileNotFoundError:
        return Path(os.path.realpath(path))


def write_atomically(path: Path, content: bytes | str) -> None:
    """Replace `path` in one step, so that an interruption leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(6).hex()}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
