"""An output folder that holds one run's files and nothing else."""

import fcntl
import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.errors import UsageError
from lnnkb.files import write_atomically

Files = dict[str, bytes]
"""Content by path within the folder."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in sorted(files.items())}


class OutputFolder:
    """Its manifest lists what lnnkb wrote, with hashes. Only those files are ever removed, and only if unchanged."""

    def __init__(self, path: Path, manifest: str) -> None:
        self.path, self._manifest = path, manifest

    @contextmanager
    def claimed(self, inputs: Iterable[Path]) -> Iterator[None]:
        """Empty it first, so that nothing of an earlier run is left if this one fails or is interrupted."""
        if inside := [it for it in inputs if it.resolve().is_relative_to(self.path.resolve())]:
            raise UsageError(f"{inside[0]} lies within the output folder {self.path}; choose another folder")
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = os.open(self.path, os.O_RDONLY)
        except OSError as error:
            cause = "it is a file" if self.path.is_file() else error.strerror
            raise UsageError(f"cannot use {self.path} as the output folder: {cause}") from None
        try:
            self._lock(lock)
            self._empty()
            yield
        finally:
            os.close(lock)

    def publish(self, files: Mapping[str, bytes]) -> None:
        """The manifest goes first, so that an interrupted run leaves a folder that the next one accepts."""
        listing = {"format_version": FORMAT_VERSION, "files": digests(files)}
        write_atomically(self.path / self._manifest, files.get(self._manifest) or json.dumps(listing, indent=2) + "\n")
        for name, content in files.items():
            write_atomically(self.path / name, content)
            if name.endswith(".sh"):
                (self.path / name).chmod(0o755)

    def _lock(self, descriptor: int) -> None:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another run is writing to {self.path}") from None
        except OSError:
            pass  # some network file systems have no locks

    def _empty(self) -> None:
        listed, manifest = self._listed(), self.path / self._manifest
        folders = {parent for name in listed or () for parent in (self.path / name).parents}
        found = []
        for entry in self.path.rglob("*"):
            name = entry.relative_to(self.path).as_posix()
            if entry.is_symlink() or listed is None:
                ours = False
            elif entry.is_dir():
                ours = entry in folders or any(entry.iterdir())  # its first file makes the better message
            else:
                ours = entry == manifest or (
                    name in listed and entry.is_file() and listed[name] == digest(entry.read_bytes())
                )
            if not ours:
                why = (
                    "was changed after lnnkb wrote it" if name in (listed or ()) else "was not written by this command"
                )
                raise UsageError(f"{entry} {why}; move it away, or choose another output folder")
            found.append(entry)
        for entry in sorted(found, key=lambda it: (it == manifest, -len(it.parts))):
            entry.rmdir() if entry.is_dir() else entry.unlink()

    def _listed(self) -> dict[str, str] | None:
        manifest = self.path / self._manifest
        try:
            content = json.loads(manifest.read_bytes()) if manifest.is_file() else {}
            return dict(content["files"]) if content["format_version"] == FORMAT_VERSION else None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None
