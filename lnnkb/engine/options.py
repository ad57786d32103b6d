"""The packer's options, in tpacker's own spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.engine.config_file import Disputed, config_fault, read_config
from lnnkb.errors import UsageError
from lnnkb.units import parse_size

if TYPE_CHECKING:
    from lnnkb.records.models.release import Release

SHARE_MEM, PSRAM, FLASH = "share-mem", "psram", "flash"
SHORT_FLAGS = {"-c": "dynamic_shape", "-m": "memory", "-r": "ramsize", "-s": "strategy", "-p": "platform"}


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
    disputed: Disputed | None = field(default=None, compare=False, repr=False)
    """What a config file says that not every release takes. See `as_read_by_packer`."""

    @classmethod
    def parse(cls, arguments: Sequence[str]) -> PackerOptions:
        """From a tpacker command line, such as `["--threshold4", "65536"]`."""
        if isinstance(arguments, str):
            raise UsageError(f"options takes a list of words, such as {arguments.split()!r}")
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
        given = {name: value for name, value in values.items() if value not in (None, "")}
        config, flags = given.pop("config_file", None), {}
        for name, value in given.items():
            try:
                flags[name] = _READERS[name](str(value).strip())
            except ValueError as error:
                raise UsageError(f"--{name} {value}: {error}") from None
        filed = _from_file(Path(config)) if config else {}
        contested = {name: it for name, it in filed.items() if name in flags or name == "dma_prefetch" or it is None}
        disputed = Disputed(Path(config), contested, flags) if config else None
        return cls(**({name: it for name, it in filed.items() if name not in contested} | flags), disputed=disputed)

    def as_read_by_packer(self, release: Release) -> PackerOptions:
        """Settle what is disputed. It is settled anew for another release, but a value that was set since stays."""
        if not (disputed := self.disputed) or disputed.settled_for == release.version:
            return self
        settled: dict[str, Any] = {
            name: filed if disputed.file_wins(name, release) else disputed.flags.get(name)
            for name, filed in disputed.filed.items()
            if getattr(self, name) in (filed, disputed.flags.get(name))
        }
        return replace(self, **settled, disputed=replace(disputed, settled_for=release.version))

    def with_defaults(self, defaults: Mapping[str, Any]) -> PackerOptions:
        return replace(self, **{name: value for name, value in defaults.items() if getattr(self, name, 0) is None})

    def arguments(self) -> list[str]:
        """The command line that gives tpacker these options."""
        words = []
        for option in fields(self):
            value = getattr(self, option.name)
            if value is None or value in ({}, ()) or option.name in ("platform", "disputed"):
                continue
            if option.name == "dynamic_shape":
                value = [f"{name}={':'.join(map(str, bounds))}" for name, bounds in value.items()]
            elif option.name == "memory":
                value = [f"{name}:{place}" for name, place in value.items()]
            words += [f"--{option.name}", ",".join(value) if isinstance(value, list | tuple) else str(value)]
        return words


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
    **dict.fromkeys(("threshold1", "threshold2", "threshold3", "threshold4", "ramsize", "psramsize"), parse_size),
    "dma_prefetch": _switch,
    "memory": _placements,
    "strategy": _choice("Remove_QuantDequant"),
    "inputs": _names,
    "outputs": _names,
    "isstream": _choice("split_h", "split_w"),
    "platform": str,
}


def _from_file(path: Path) -> dict[str, Any]:
    """tpacker converts and checks only flags. It uses a file's values as they stand, so they must be exact."""
    values: dict[str, Any] = {}
    for name, value in read_config(path, _READERS).items():
        reader = _READERS[name]
        if name == "dma_prefetch":
            values[name] = bool(value)  # as tpacker does, to which "False" in quotes is true
        elif value is None and name in ("ramsize", "psramsize"):
            values[name] = None
        elif reader is parse_size and type(value) is not int:
            raise config_fault(path, f"{name} must be a whole number without quotes, or tpacker crashes on it")
        elif reader is not parse_size and not isinstance(value, str) and (value or name == "memory"):
            raise config_fault(path, f"{name} must be one string, or tpacker crashes on it")
        elif reader is parse_size or value:
            try:
                values[name] = reader(str(value))
            except ValueError as error:
                raise config_fault(path, f"{name} {value!r}: {error}") from None
            if name in ("strategy", "isstream") and values[name] != value:
                raise config_fault(path, f"tpacker does not know {name} {value!r}; write {values[name]!r}")
            if any(item != item.strip() for item in re.split("[,=]", str(value))):
                raise config_fault(path, f"tpacker takes the spaces in {name} {value!r} for part of a name")
    return values
