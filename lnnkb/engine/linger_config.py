"""What `linger.init` is given: its YAML file, and the modules that it leaves alone."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from lnnkb.errors import UsageError
from lnnkb.files import decode_text

ConfigSource = str | os.PathLike[str] | Mapping[str, Any] | None

_MOST_BYTES = 1 << 20
_WIDEST = 32
_ROUNDINGS = ("floor", "floor_add", "round", "ceil")
_TOP_LEVEL = (
    *("platform", "quant_info", "clamp_info", "mix_parts", "open_quant"),
    *("quant_method", "device", "dtype", "seed", "calibration"),
)
_TRAINING_ONLY = (
    *("a_strategy", "w_strategy", "is_symmetry", "is_perchannel", "activation_type", "qat_method"),
    *("w_calibrate_name", "a_calibrate_name"),
)


@dataclass(frozen=True)
class Quantization:
    """One `quant_info`. None stands for Linger's default."""

    weight_bits: int | None = None
    activate_bits: int | None = None
    bias_bits: int | None = None
    round_mode: str | None = None
    input_bits: int | None = None
    output_bits: int | None = None

    def __str__(self) -> str:
        stated = ((field.name, getattr(self, field.name)) for field in fields(self))
        return ", ".join(f"{name} {value}" for name, value in stated if value)


@dataclass(frozen=True)
class Clamps:
    """One `clamp_info`, with Linger's defaults. None clamps nothing."""

    activation: float | None = 8
    factor: float | None = 7
    """Weights end at this multiple of their mean magnitude, and only without it at `weight`."""
    weight: float | None = None


@dataclass(frozen=True)
class LingerConfig:
    general: Quantization = Quantization()
    parts: tuple[tuple[str, Quantization], ...] = ()
    """Module paths, each with what holds under it. The first that fits counts, and inherits nothing from `general`."""
    disabled: tuple[str, ...] = ()
    platform: str | None = None
    notes: tuple[str, ...] = ()
    """What Linger passes over in silence."""
    clamps: tuple[tuple[str, Clamps], ...] = ()
    """As `parts`; the empty path holds for all other modules."""

    @classmethod
    def read(cls, source: ConfigSource, disable_submodel: str | Sequence[str] = ()) -> LingerConfig:
        """`source` is the file's path, or what it holds."""
        if isinstance(disable_submodel, str) and disable_submodel[1:]:
            raise UsageError(
                f"disable_submodel must be a list, as in [{disable_submodel!r}]; Linger reads a text by letters"
            )
        disabled = tuple(disable_submodel)
        if not all(isinstance(name, str) for name in disabled):
            raise UsageError(
                "disable_submodel must hold the paths of modules as text, as in ['0'], or linger.init stops"
            )
        if source is None:
            return cls(disabled=disabled)
        name = "Linger's configuration" if isinstance(source, Mapping) else os.fspath(source)
        stated = contents_of(source)
        if not isinstance(stated, Mapping):
            raise UsageError(
                f"{name}: this is no configuration of Linger, which is a mapping with keys like quant_info"
            )
        notes: list[str] = []
        general = _quantization(stated.get("quant_info"), f"{name}: quant_info", notes, is_part=False)
        if (stated.get("quant_info") or {}).get("qat_method") == "TQT":
            notes.append(
                f"Warning: with qat_method TQT in {name}, forward passes do not calibrate the scales. "
                "Run them inside `with linger.calibration():`, and then train."
            )
        parts = tuple(_parts(stated, name, notes))
        if stated.get("platform", "") is None:
            raise UsageError(f"{name}: platform is empty; name your chip's platform, as in `platform: arcs`")
        platform = str(stated["platform"]) if "platform" in stated else None
        return cls(general, parts, disabled, platform, tuple(notes), tuple(_clamps(stated, name)))

    def clamps_of(self, path: str) -> Clamps:
        return next((own for name, own in self.clamps if not name or _lies_under(path, name)), Clamps())

    def of_layer(self, path: str) -> Quantization:
        return next((own for name, own in self.parts if _lies_under(path, name)), self.general)

    def disables(self, path: str, *, globs: bool) -> bool:
        above = [path[:end] for end in range(1, len(path) + 1) if path[end : end + 1] in (".", "")]
        return any(name == at or (globs and fnmatchcase(at, name)) for name in self.disabled for at in above)

    def unmatched(self, paths: Sequence[str], *, globs: bool) -> list[str]:
        """The names under which none of these modules lies."""
        idle = [name for name, _ in self.parts if not any(_lies_under(path, name) for path in paths)]
        alone = {name: LingerConfig(disabled=(name,)) for name in self.disabled}
        return idle + [name for name, own in alone.items() if not any(own.disables(at, globs=globs) for at in paths)]


def contents_of(source: ConfigSource) -> Any:
    return {} if source is None else source if isinstance(source, Mapping) else _load(Path(source))


def _lies_under(path: str, name: str) -> bool:
    return path == name or path.startswith(f"{name}.")


def _load(path: Path) -> Any:
    from lnnkb.records.yaml_data import YamlFault, parse_yaml  # a check without a configuration loads no YAML

    try:
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
        if len(content) > _MOST_BYTES:
            raise UsageError(f"{path}: a configuration of Linger is limited to {_MOST_BYTES} bytes")
        return parse_yaml(decode_text(content))
    except OSError as error:
        raise UsageError(f"cannot read Linger's configuration {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8, which Linger needs too") from None
    except YamlFault as error:
        raise UsageError(f"{path}:{error.line}: {error}") from None


def _ignored(key: Any, known: Sequence[str], place: str) -> str:
    from lnnkb.records.expression.typecheck import did_you_mean

    return f"{place} has {key!r}, which Linger ignores{did_you_mean(str(key).lower(), known) or '.'}"


def _parts(stated: Mapping[str, Any], name: str, notes: list[str]) -> Iterator[tuple[str, Quantization]]:
    for key, part in stated.items():
        if key in _TOP_LEVEL:
            continue
        if not isinstance(part, Mapping) or "name" not in part:
            misplaced = key in {field.name for field in fields(Quantization)}
            notes.append(
                f"{name}: Linger reads {key} only under quant_info." if misplaced else _ignored(key, _TOP_LEVEL, name)
            )
        elif not isinstance(part["name"], list):
            raise UsageError(
                f"{name}: {key}.name must be a list, as in [{part['name']}]; Linger takes each letter for a name"
            )
        elif number := next((repr(path) for path in part["name"] if not isinstance(path, str)), ""):
            raise UsageError(
                f"{name}: {key}.name must hold text, as in ['{number}']; without quotes, linger.init stops"
            )
        elif part.get("quant_info", {}) is None:
            raise UsageError(f"{name}: {key}.quant_info is empty, on which linger.init stops; fill it or leave it out")
        else:
            own = _quantization(part.get("quant_info"), f"{name}: {key}.quant_info", notes, is_part=True)
            yield from ((path, own) for path in part["name"])


def _clamps(stated: Mapping[str, Any], name: str) -> Iterator[tuple[str, Clamps]]:
    parts = (part for key, part in stated.items() if key not in _TOP_LEVEL and isinstance(part, Mapping))
    for paths, part in (*((part.get("name", ()), part) for part in parts), ([""], stated)):
        info = part["clamp_info"] if isinstance(part.get("clamp_info"), Mapping) else {}
        values = {own.name: info.get(f"clamp_{own.name}_value", own.default) for own in fields(Clamps)}
        for key, value in values.items():
            if not isinstance(value, int | float | None):
                raise UsageError(f"{name}: clamp_{key}_value must be a number or null, not {value!r}")
        yield from ((str(path), Clamps(**values)) for path in paths if path or info)


def _quantization(stated: Any, place: str, notes: list[str], *, is_part: bool) -> Quantization:
    if not isinstance(stated := {} if stated is None else stated, Mapping):
        raise UsageError(f"{place} must be a mapping, with keys such as weight_bits")
    known = [field.name for field in fields(Quantization) if is_part or not field.name.endswith("put_bits")]
    values = {}
    for key, value in stated.items():
        if key not in known:
            notes += [] if key in _TRAINING_ONLY else [_ignored(key, [*known, *_TRAINING_ONLY], place)]
        elif key == "round_mode" and value not in _ROUNDINGS:
            notes.append(_ignored(value, _ROUNDINGS, f"{place}.{key}"))
        elif key == "round_mode" or (type(value) is int and 1 < value <= _WIDEST):
            values[key] = value
        elif value is not None or not key.endswith("put_bits"):
            raise UsageError(f"{place}.{key} must be a whole number from 2 to {_WIDEST}, without quotes, not {value!r}")
    return Quantization(**values)
