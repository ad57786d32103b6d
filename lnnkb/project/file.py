"""Finding and reading lnnkb.toml, or [tool.lnnkb] in pyproject.toml. Its JSON Schema says which keys it has."""

from __future__ import annotations

import glob
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.state import parse_states
from lnnkb.errors import UsageError
from lnnkb.records.location import data_folder

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from tomlkit import TOMLDocument

FILE_NAME, PYPROJECT = "lnnkb.toml", "pyproject.toml"
_OUR_TABLE = re.compile(rb"""tool\s*\.\s*["']?lnnkb|\[\s*tool\s*\]""")
_LARGEST_FILE = 1 << 20
_TOML_TYPES = {
    "string": "text in quotes",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a table",
}


@dataclass(frozen=True, eq=False)
class Acceptance:
    rule: str
    because: str
    node: str | None = None


@dataclass(eq=False)
class Entry:
    """One [[models]] table."""

    folder: Path
    patterns: list[str]
    platforms: list[str]
    options: PackerOptions
    states: dict[str, str]
    accepted: list[Acceptance]
    values: Mapping[str, Any]
    """The table as it is written."""

    @cached_property
    def matches(self) -> dict[str, list[Path]]:
        """The files of each pattern."""
        return {pattern: self._expand(pattern) for pattern in self.patterns}

    @cached_property
    def files(self) -> dict[Path, bool]:
        """Each file by its real path, and whether it is named in full and not by a pattern."""
        found = {identity(path): False for paths in self.matches.values() for path in paths}
        named = (self.folder / pattern for pattern in self.patterns)
        return found | {identity(path): True for path in named if os.path.lexists(path)}

    @cached_property
    def linger_config(self) -> LingerConfig:
        stated = self.values.get("linger_config")
        return LingerConfig.read(stated and self.folder / _portable(stated), self.values.get("disable_submodel", ()))

    @property
    def data(self) -> Path | None:
        return self.folder / _portable(self.values["data"]) if "data" in self.values else None

    def _expand(self, pattern: str) -> list[Path]:
        if os.path.lexists(self.folder / pattern):
            return [self.folder / pattern]
        found = glob.glob(pattern, root_dir=self.folder, recursive=True)  # noqa: PTH207 (Path.glob takes no `..`)
        return [self.folder / name for name in sorted(found) if not (self.folder / name).is_dir()]


@dataclass
class Project:
    path: Path
    entries: list[Entry] = field(default_factory=list)
    matrix: Path | None = None

    def entries_for(self, model: str | Path) -> list[Entry]:
        """In rising priority: patterns before full names, and then as they stand in the file."""
        real = identity(model)
        return sorted((entry for entry in self.entries if real in entry.files), key=lambda entry: entry.files[real])


def identity(path: str | Path) -> Path:
    """The same for every spelling of a file. What is wrong with a path is for its reader to say."""
    return Path(os.path.realpath(path))


def find_project_file(start: Path) -> Path | None:
    """The nearest one in the folder or above it."""
    start = identity(start)
    for folder in (start, *start.parents):
        own, shared = _as_typed(folder / FILE_NAME), _as_typed(folder / PYPROJECT)
        # Most are other tools' alone, and those need not be parsed.
        mentions = os.access(shared, os.R_OK) and shared.is_file() and _OUR_TABLE.search(shared.read_bytes())
        is_ours = mentions and "lnnkb" in read_document(shared).get("tool", {})
        if os.path.isfile(own):  # noqa: PTH113 (a folder that cannot be read holds none)
            if is_ours and read_project(shared).entries:
                raise UsageError(f"both {own} and {shared} list models; keep them in one, or name one with --project")
            return own
        if is_ours:
            return shared
    return None


def _as_typed(path: Path) -> Path:
    """Relative to the working folder, as messages and CI annotations want it."""
    return Path(os.path.relpath(path)) if path.anchor == Path.cwd().anchor else path


def read_document(path: Path) -> TOMLDocument:
    import tomlkit  # as jsonschema below: a check without a project file loads neither

    try:
        if not path.is_file():
            raise UsageError(f"{path}: no such project file")
        if path.stat().st_size > _LARGEST_FILE:
            raise UsageError(f"{path}: a project file may hold 1 MiB")
        return tomlkit.parse(path.read_bytes().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise UsageError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except (tomlkit.exceptions.TOMLKitError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from None


def _our_table(path: Path) -> Any:
    """The whole file, or [tool.lnnkb] in it. Nothing that is meant for lnnkb may stand beside that table."""
    data = read_document(path).unwrap()
    if path.name != PYPROJECT and "tool" not in data:
        return data
    if stray := [key for key in ("models", "matrix") if key in data]:
        raise UsageError(
            f"{path}: {stray[0]!r} at the top would be ignored beside a [tool] table; write all of lnnkb's settings "
            f"under [tool.lnnkb], with [[tool.lnnkb.models]]{'' if path.name == PYPROJECT else ', or all at the top'}"
        )
    return data["tool"].get("lnnkb", {}) if isinstance(data.get("tool"), dict) else {}


def read_project(path: Path) -> Project:
    data = _our_table(path)
    _validate(path, data)
    project = Project(path, matrix=path.parent / _portable(data["matrix"]) if "matrix" in data else None)
    for number, table in enumerate(data.get("models", ()), 1):
        try:
            project.entries.append(_entry(path.parent, table))
        except UsageError as error:
            raise UsageError(f"{path}: models #{number}: {error}") from None
    return project


def _entry(folder: Path, table: Mapping[str, Any]) -> Entry:
    words = [str(word) for word in table.get("tpacker", ())]
    if joined := next((word for word in words if word.startswith("-") and " " in word.partition("=")[0]), None):
        raise UsageError(f"tpacker takes its options word by word; write {json.dumps(joined.split())}")
    options = PackerOptions.parse(_config_beside(words, folder))
    platforms = _listed(table.get("platform") or options.platform or [])
    patterns = [_portable(pattern) for pattern in _listed(table["path"])]
    pairs = table.get("states", ())
    states = {fed: str(kept) for fed, kept in pairs.items()} if isinstance(pairs, dict) else parse_states(pairs)
    accepted = [Acceptance(it["rule"].strip(), it["because"], it.get("node")) for it in table.get("accept", ())]
    return Entry(folder, patterns, [name.strip().lower() for name in platforms], options, states, accepted, table)


def _config_beside(words: Sequence[str], folder: Path) -> list[str]:
    """tpacker's config file, too, is relative to the project file."""
    flag = "--config_file"
    apart = [part for word in words for part in (word.split("=", 1) if word.startswith(f"{flag}=") else [word])]
    return [str(folder / word) if before == flag else word for before, word in zip(["", *apart], apart, strict=False)]


def _listed(value: str | list[str]) -> list[str]:
    return [value] if isinstance(value, str) else value


def _portable(path: str) -> str:
    """A team's file is read on every system."""
    if "\0" in path:
        raise UsageError(f"{path!r} is not a path")
    return path.strip().replace("\\", "/")


def _validate(path: Path, data: Any) -> None:
    from jsonschema import Draft202012Validator

    schema = json.loads((data_folder("schema") / "project.schema.json").read_bytes())
    # A newer format is named first, and a misspelt key before the key that it leaves missing.
    errors = Draft202012Validator(schema).iter_errors(data)
    error = min(errors, key=lambda it: (it.validator != "const", it.validator != "additionalProperties"), default=None)
    if error:
        steps = (f" #{step + 1}" if isinstance(step, int) else f", {step}" for step in error.absolute_path)
        raise UsageError(": ".join(filter(None, (str(path), "".join(steps).lstrip(", "), _in_words(error)))))


def _in_words(error: ValidationError) -> str:
    wanted: Any = error.validator_value
    found: Any = error.instance
    match error.validator:
        case "additionalProperties":
            keys = list(error.schema["properties"])  # type: ignore[index]
            stray = next(key for key in found if key not in keys)
            close = get_close_matches(stray.lower()[:80], keys, n=1)
            return f"unknown key {stray!r}; " + (
                f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(keys)}"
            )
        case "type" if list(error.absolute_path) == ["models"]:
            return "begin each model with [[models]], in double brackets"
        case "type":
            return f"give {' or '.join(_TOML_TYPES[kind] for kind in _listed(wanted))}, not {repr(found)[:60]}"
        case "const":
            return f"this lnnkb reads format {wanted}, not {repr(found)[:60]}; upgrade lnnkb"
        case "pattern" | "minItems":
            return "it must not be empty"
    return error.message[:200]
