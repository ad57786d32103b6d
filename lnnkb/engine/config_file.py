"""The JSON file of tpacker's --config_file. What tpacker could not read is refused, with what it would do."""

import codecs
import json
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import Any

from lnnkb.errors import UsageError

_NOT_OURS = ("graph_path", "output_path", "dump", "config_file", "export_config")
_MAX_BYTES = 1 << 16
_IGNORED = "tpacker would ignore the file, and pack with its defaults"


def config_fault(path: Path, cause: str) -> UsageError:
    return UsageError(f"config file {str(path)!r}: {cause}")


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
