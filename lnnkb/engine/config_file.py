"""The JSON file of tpacker's --config_file. What tpacker could not read is refused, with what it would do."""

from __future__ import annotations

import codecs
import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.errors import UsageError

if TYPE_CHECKING:
    from lnnkb.records.models.release import Release

_NOT_OURS = ("graph_path", "output_path", "dump", "config_file", "export_config")
_MAX_BYTES = 1 << 16
_IGNORED = "tpacker would ignore the file and pack with its defaults, or stop"


def config_fault(path: Path, cause: str) -> UsageError:
    return UsageError(f"config file {str(path)!r}: {cause}")


@dataclass(frozen=True, eq=False)
class Disputed:
    """The values of a config file that releases of tpacker treat differently."""

    path: Path
    filed: Mapping[str, Any]
    flags: Mapping[str, Any]
    """Those of the same command line."""
    settled_for: str = ""

    def file_wins(self, name: str, release: Release) -> bool:
        if name == "dma_prefetch":
            return "prefetch-counts" in release.config_file and name not in self.flags
        # Unless that is mended, a flag that equals its default is taken for one that was not given.
        is_default = "flags-win" not in release.config_file and self.flags.get(name) == release.option_defaults.get(
            name
        )
        return name not in self.flags or is_default

    def check(self, release: Release) -> None:
        for name, value in self.filed.items():
            if value is None and self.file_wins(name, release) and "null-sizes" not in release.config_file:
                raise config_fault(self.path, f"{name} must be a whole number, or tpacker {release.version} crashes")

    def notes(self, release: Release) -> Iterator[str]:
        """Where the packer will not do what the file or a flag says."""
        for name, value in self.filed.items():
            if (flag := self.flags.get(name, value)) != value and self.file_wins(name, release):
                yield f"--{name} {flag} equals tpacker's default, so the config file's {value} wins over it."
            elif value is False and name not in self.flags and not self.file_wins(name, release):
                yield f"tpacker ignores {name} in {self.path}, and so does this answer; pass --{name} False."


def read_config(path: Path, options: Collection[str]) -> dict[str, Any]:
    """The values of these options. The file has sections of them, each a value or `{"value": ...}`."""
    sections = _parse(path)
    if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
        raise config_fault(path, "expected sections of options, as `tpacker --export_config` writes them")
    values: dict[str, Any] = {}
    for name, entry in (item for section in sections.values() for item in section.items()):
        if name in values:
            raise config_fault(path, f"the option {name!r} occurs twice")
        if name not in (*options, *_NOT_OURS):
            meant = f"; write {name.strip().lower()!r}" if name.strip().lower() in options else ""
            raise config_fault(path, f"{name!r} is not a tpacker option{meant}")
        if isinstance(entry, dict) and "value" not in entry:
            raise config_fault(path, f"the option {name!r} has no value")
        values[name] = entry["value"] if isinstance(entry, dict) else entry
    return {name: value for name, value in values.items() if name in options}


def _parse(path: Path) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            raise config_fault(path, f"the key {Counter(key for key, _ in pairs).most_common(1)[0][0]!r} occurs twice")
        return found

    try:
        with path.open("rb") as file:
            content = file.read(_MAX_BYTES + 1)
        if len(content) > _MAX_BYTES:
            raise config_fault(path, "too large for a tpacker config file")
        if content.startswith(codecs.BOM_UTF8):
            raise config_fault(path, f"it starts with a byte-order mark; {_IGNORED}. Save it as UTF-8 without BOM")
        return json.loads(content.decode(), object_pairs_hook=without_repeats)
    except OSError as error:
        raise config_fault(path, str(error.strerror)) from None
    except UnicodeDecodeError:
        raise config_fault(path, "not UTF-8 text, so tpacker crashes on it; save it as UTF-8 without BOM") from None
    except json.JSONDecodeError as error:
        raise config_fault(path, f"not valid JSON at line {error.lineno}: {error.msg}; {_IGNORED}") from None
    except (RecursionError, ValueError):
        raise config_fault(path, "nested too deeply, or a number is too long") from None
