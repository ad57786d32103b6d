"""The packer's options, in tpacker's own spelling."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from lnnkb.errors import UsageError
from lnnkb.files import decode_text

SHARE_MEM, PSRAM, FLASH = "share-mem", "psram", "flash"
SHORT_FLAGS = {"-c": "dynamic_shape", "-m": "memory", "-r": "ramsize", "-s": "strategy", "-p": "platform"}
_NOT_OURS = ("graph_path", "output_path", "dump", "config_file", "export_config")


@dataclass(frozen=True)
class PackerOptions:
    """None leaves an option at the release's default."""

    dynamic_shape: Mapping[str, tuple[int, int, int]] = field(default_factory=dict)
    """Dimension name to minimum, maximum and factor."""
    threshold1: int | None = None
    threshold2: int | None = None
    threshold3: int | None = None
    threshold4: int | None = None
    dma_prefetch: bool | None = None
    memory: Mapping[str, str] = field(default_factory=dict)
    """Tensor name, or `params`, to the memory that holds it."""
    ramsize: int | None = None
    psramsize: int | None = None
    strategy: str | None = None
    inputs: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    isstream: str | None = None
    platform: str | None = None
    """From a config file or a pasted `-p`; not part of `arguments`."""

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> PackerOptions:
        """From a tpacker command line, such as `["--threshold4", "65536"]`."""
        words, values = list(arguments), {}
        while words:
            flag, has_value, value = words.pop(0).partition("=")
            name = SHORT_FLAGS.get(flag) or flag.removeprefix("--")
            if not flag.startswith("-") or name not in (*_READERS, "config_file"):
                raise UsageError(f"{flag!r} is not a packer option that lnnkb takes")
            if not has_value and not words:
                raise UsageError(f"{flag} needs a value")
            values[name] = value if has_value else words.pop(0)
        return cls.from_values(values)

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> PackerOptions:
        """From option names and their text. What is given here wins over a `config_file`."""
        given = {name: value for name, value in values.items() if value is not None}
        if config := given.pop("config_file", None):
            given = {**_read_config(Path(os.fspath(config))), **given}
        parsed = {}
        for name, value in given.items():
            try:
                if value not in (None, ""):
                    parsed[name] = _READERS[name](str(value).strip())
            except ValueError as error:
                raise UsageError(f"--{name} {value}: {error}") from None
        return cls(**parsed)

    def with_defaults(self, defaults: Mapping[str, Any]) -> PackerOptions:
        return replace(self, **{name: value for name, value in defaults.items() if getattr(self, name, 0) is None})

    def arguments(self) -> list[str]:
        """The command line that gives tpacker these options."""
        words = []
        for option in fields(self):
            value = getattr(self, option.name)
            if value is None or value in ({}, ()) or option.name == "platform":
                continue
            if option.name == "dynamic_shape":
                value = [f"{name}={':'.join(map(str, bounds))}" for name, bounds in value.items()]
            elif option.name == "memory":
                value = [f"{name}:{place}" for name, place in value.items()]
            words += [f"--{option.name}", ",".join(value) if isinstance(value, list | tuple) else str(value)]
        return words


def _size(text: str) -> int:
    if not text.isdecimal() or len(text) > 18:
        raise ValueError("give a whole number of bytes")
    return int(text)


def _switch(text: str) -> bool:
    if text.lower() not in ("yes", "true", "t", "y", "1", "no", "false", "f", "n", "0"):
        raise ValueError("give True or False")
    return text.lower()[0] in "yt1"


def _choice(*choices: str) -> Callable[[str], str]:
    def read(text: str) -> str:
        for choice in choices:
            if choice.lower() == text.lower():
                return choice
        raise ValueError(f"{text!r} is not one of {', '.join(choices)}")

    return read


def _names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",") if name.strip())


def _ranges(text: str) -> dict[str, tuple[int, int, int]]:
    ranges = {}
    for item in _names(text):
        name, _, bounds = item.partition("=")
        parts = [part.strip() for part in bounds.split(":")]
        if len(parts) > 3 or not all(part.isdecimal() and 0 < int(part[:12]) < 2**31 for part in parts):
            raise ValueError("write NAME=MIN:MAX:FACTOR with positive whole numbers, such as t=8:64:8")
        numbers = [int(part) for part in parts]
        low, high, factor = (1, numbers[0], 1) if len(numbers) == 1 else (*numbers, 1)[:3]
        if low > high:
            raise ValueError("the minimum is above the maximum")
        ranges[name.strip()] = (low, high, factor)
    return ranges


def _placements(text: str) -> dict[str, str]:
    pairs = [item.split(":") for item in _names(text)]
    if any(len(pair) != 2 for pair in pairs):
        raise ValueError("write NAME:MEMORY, such as params:share-mem; tpacker takes no colon within a name")
    return {name.strip(): _choice(SHARE_MEM, PSRAM, FLASH)(place.strip()) for name, place in pairs}


_READERS: dict[str, Callable[[str], Any]] = {
    "dynamic_shape": _ranges,
    **dict.fromkeys(("threshold1", "threshold2", "threshold3", "threshold4", "ramsize", "psramsize"), _size),
    "dma_prefetch": _switch,
    "memory": _placements,
    "strategy": _choice("Remove_QuantDequant"),
    "inputs": _names,
    "outputs": _names,
    "isstream": _choice("split_h", "split_w"),
    "platform": str,
}


def _read_config(path: Path) -> dict[str, Any]:
    """tpacker's JSON: sections of options, each a value or `{"value": ...}`."""

    def fault(cause: str) -> UsageError:
        return UsageError(f"config file {str(path)!r}: {cause}")

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found = {key.strip().lower(): value for key, value in pairs}
        if len(found) < len(pairs):
            keys = [key.strip().lower() for key, _ in pairs]
            raise fault(f"the key {max(keys, key=keys.count)!r} occurs twice")
        return found

    try:
        if path.stat().st_size > 1 << 16:
            raise fault("too large for a tpacker config file")
        sections = json.loads(decode_text(path.read_bytes()), object_pairs_hook=without_repeats)
    except OSError as error:
        raise fault(str(error.strerror)) from None
    except UnicodeDecodeError:
        raise fault("not UTF-8 text; save it as UTF-8") from None
    except json.JSONDecodeError as error:
        raise fault(f"not valid JSON at line {error.lineno}: {error.msg}") from None
    except (RecursionError, ValueError):
        raise fault("nested too deeply, or a number is too long") from None
    if not isinstance(sections, dict) or not all(isinstance(section, dict) for section in sections.values()):
        raise fault("expected sections of options, as `tpacker --export_config` writes them")
    values: dict[str, Any] = {}
    for name, entry in (item for section in sections.values() for item in section.items()):
        if name in values:
            raise fault(f"the option {name!r} occurs twice")
        if name not in _READERS and name not in _NOT_OURS:
            raise fault(f"{name!r} is not a tpacker option")
        if isinstance(entry, dict) and "value" not in entry:
            raise fault(f"the option {name!r} has no value")
        values[name] = entry["value"] if isinstance(entry, dict) else entry
    return {name: value for name, value in values.items() if name in _READERS}
