"""An output folder that holds one finished run's files and nothing else."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from lnnkb.engine.report import FORMAT_VERSION
from lnnkb.errors import UsageError
from lnnkb.files import is_clutter, real_path

Files = dict[str, bytes]
"""Content by path within the folder."""
_LOCK, _STAGING = ".lnnkb-lock", ".lnnkb-partial"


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
        """Keep other runs out. The folder stays as it is until `publish`, however this run ends."""
        try:
            folder = real_path(self.path)
            made = [path for path in (folder, *folder.parents) if not path.exists()]
            if inside := [path for path in inputs if path.exists() and real_path(path).is_relative_to(folder)]:
                raise UsageError(f"{inside[0]} lies within the output folder {self.path}; choose another folder")
            folder.mkdir(parents=True, exist_ok=True)
            (lock := FileLock(folder / _LOCK)).acquire(blocking=False)
        except Timeout:
            raise UsageError(f"another run is writing to {self.path}") from None
        except OSError as error:
            cause = "it is a file" if self.path.is_file() else error.strerror
            raise UsageError(f"cannot use {self.path} as the output folder: {cause}") from None
        try:
            self._earlier_run()  # a folder that will be refused is refused before the work
            yield
        finally:
            shutil.rmtree(folder / _STAGING, ignore_errors=True)
            with suppress(OSError):  # Windows removes it on release
                (folder / _LOCK).unlink()
            lock.release()
            _remove_empty(made)

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Replace the earlier run, once all of this one is on disk.

        The manifest changes between the removal and the renaming, so that at each step it vouches for what is there.
        """
        listing = {"format_version": FORMAT_VERSION, "files": digests(files)}
        files = {self._manifest: f"{json.dumps(listing, indent=2)}\n".encode(), **files}
        shutil.rmtree(staging := self.path / _STAGING, ignore_errors=True)
        for name, content in files.items():
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_bytes(content)
            if name.endswith(".sh"):
                (staging / name).chmod(0o755)
        earlier = self._earlier_run()
        for entry in earlier:
            if entry.is_file() and entry != self.path / self._manifest:
                entry.unlink()
        _remove_empty(entry for entry in reversed(earlier) if entry.is_dir())
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).replace(self.path / name)

    def _earlier_run(self) -> list[Path]:
        """Its files and folders, each after its parent. Raises if there is anything else."""
        listed, found = self._listed(), []
        folders = {parent for name in listed or () for parent in (self.path / name).parents}
        for entry in self.path.rglob("*"):
            within = entry.relative_to(self.path)
            name = within.as_posix()
            if within.parts[0] in (_LOCK, _STAGING) or is_clutter(within):
                continue
            if entry.is_symlink() or listed is None:
                ours = False
            elif entry.is_dir():
                ours = entry in folders or any(entry.iterdir())  # its first file makes the better message
            else:
                ours = name == self._manifest or (entry.is_file() and listed.get(name) == digest(entry.read_bytes()))
            if not ours:
                changed = name in (listed or ())
                why = "was changed after lnnkb wrote it" if changed else "was not written by this command"
                raise UsageError(f"{entry} {why}; move it away, or choose another output folder")
            found.append(entry)
        return sorted(found)

    def _listed(self) -> dict[str, str] | None:
        manifest = self.path / self._manifest
        try:
            content = json.loads(manifest.read_bytes()) if manifest.is_file() else {}
            return dict(content["files"]) if content["format_version"] == FORMAT_VERSION else None
        except (OSError, ValueError, KeyError, TypeError, RecursionError):
            return None


def _remove_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
