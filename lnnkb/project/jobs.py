"""Which checks to make: the command line, completed from the project file."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from lnnkb.costs.measured import parse_measured
from lnnkb.engine.linger_config import LingerConfig
from lnnkb.engine.options import PackerOptions
from lnnkb.engine.settings import Budget, Settings
from lnnkb.errors import UsageError
from lnnkb.project.file import FILE_NAME, Entry, Project, find_project_file, identity, read_project
from lnnkb.records.location import matrix_roots
from lnnkb.records.matrix import Matrix
from lnnkb.units import parse_size, parse_time

ALL_PLATFORMS = "all"
_Layered = TypeVar("_Layered", PackerOptions, Budget)
_READERS = {"seconds": parse_time, "measured_seconds": parse_measured}


@dataclass
class Job:
    """One model on one platform."""

    model: str
    settings: Settings
    project: Project | None = None
    entries: Sequence[Entry] = ()
    """Those of the project that apply."""
    fault: str = ""
    """Why it cannot be done."""

    @property
    def notes(self) -> list[str]:
        if not (self.project and self.entries):
            return []
        options = shlex.join(self.settings.options.arguments())
        return [f"Settings are from {self.project.path}." + (options and f" Options for tpacker: {options}")]


@dataclass
class Planner:
    given: Settings
    """The command line's, which win over the project's."""
    platforms: Sequence[str] = ()
    project_file: Path | None = None
    """By default the nearest."""
    use_project: bool = True
    _settings: dict[tuple[Any, ...], Settings] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        self._read, self._find, self._matrix = cache(read_project), cache(find_project_file), cache(Matrix)
        self.platforms = _platform_names(self.platforms or _some(self.given.chip), self.given.matrix)

    def jobs(self, models: Sequence[str]) -> list[Job]:
        """Without `models`, all that the project lists."""
        jobs = self._jobs(models)
        if self.given.budget.measured_seconds is not None and len(jobs) > 1:
            raise UsageError("--measured-time holds for one model on one chip; name only those")
        return jobs

    def _jobs(self, models: Sequence[str]) -> list[Job]:
        if models:
            return [job for model in models for job in self._jobs_for(model, self._project_of(model))]
        if not (project := self.nearest_project()):
            raise UsageError(f"name a model, or list your models in {FILE_NAME}")
        if not project.entries:
            raise UsageError(f"{project.path} lists no models; add a [[models]] table with a path")
        patterns = {pattern: paths for entry in project.entries for pattern, paths in entry.matches.items()}
        listed: dict[Path, Path] = {}
        for path in (path for paths in patterns.values() for path in paths):
            listed.setdefault(identity(path), path)
        lost = [pattern for pattern, paths in patterns.items() if not paths]
        return [
            *(job for path in listed.values() for job in self._jobs_for(str(path), project)),
            *(Job(pattern, self.given, fault=f"no file matches this path of {project.path}") for pattern in lost),
        ]

    def file_for(self, model: Path) -> Path:
        """The project file in which a new model belongs. It need not exist yet."""
        project = self.nearest_project(model.parent) or self.nearest_project()
        return project.path if project else self.project_file or Path(FILE_NAME)

    def nearest_project(self, folder: Path = Path()) -> Project | None:
        path = self.project_file or self._find(folder) if self.use_project else None
        return self._read(path) if path else None

    def _project_of(self, model: str) -> Project | None:
        """The one above the model, or else the one above the working folder, whichever lists it."""
        projects = (self.nearest_project(folder) for folder in (Path(model).parent, Path()))
        return next((project for project in projects if project and project.entries_for(model)), None)

    def _jobs_for(self, model: str, project: Project | None) -> Iterator[Job]:
        entries = project.entries_for(model) if project else []
        try:
            matrix = self.given.matrix
            if project and project.matrix and matrix.roots == matrix_roots(None):
                matrix = self._matrix(project.matrix)
            platforms = {entry: _platform_names(entry.platforms, matrix) for entry in entries}
            for platform, fitting in _variants(model, platforms, self.platforms, matrix):
                releases = {entry: _some(entry.values.get("toolchain")) for entry in fitting}
                for release, applied in _variants(model, releases, _some(self.given.toolchain)):
                    if (key := (matrix, platform, release, applied)) not in self._settings:
                        self._settings[key] = _completed(self.given, matrix, platform, release, applied)
                    yield Job(model, self._settings[key], project, applied)
        except UsageError as error:
            raise UsageError(f"{project.path}: {error}" if project else str(error)) from None


def _platform_names(names: Sequence[str], matrix: Matrix) -> list[str]:
    words = [word.strip() for name in names for word in name.split(",")]
    spelled = (
        matrix.platforms if word.lower() == ALL_PLATFORMS else [Settings(matrix, word).chip or word] for word in words
    )
    return list(dict.fromkeys(name for group in spelled for name in group))


def _some(value: str | None) -> list[str]:
    return [value] if value else []


def _variants(
    model: str, named: dict[Entry, list[str]], asked: Sequence[str], matrix: Matrix | None = None
) -> Iterator[tuple[str | None, tuple[Entry, ...]]]:
    """Each platform, or each release, to check the model with, and the entries that hold for it.

    Entries that name the file in full overrule patterns. Asked for a value that no entry names, the model keeps the
    settings of its first; of platforms, which come with their `matrix`, the first of the same series.
    """
    in_full = [value for entry, values in named.items() if entry.files[identity(model)] for value in values]
    listed = list(dict.fromkeys(in_full or (value for values in named.values() for value in values)))
    chosen: Sequence[str | None] = asked or listed or [None]
    for value in chosen:
        alike = [name for name in listed if matrix and value and matrix.platform(name) is matrix.platform(value)]
        own = value if value in listed or not listed else (alike or listed)[0]
        yield value, tuple(entry for entry, values in named.items() if own in values or not {*values} & {*listed})


def _completed(
    given: Settings, matrix: Matrix, platform: str | None, release: str | None, entries: Sequence[Entry]
) -> Settings:
    stated = {key: value for entry in entries for key, value in entry.values.items()}
    shapes = {name: size for entry in entries for name, size in entry.values.get("input_shapes", {}).items()}
    budgets = (_budget(entry.values.get("budget", {}), matrix) for entry in entries)
    configs = [given.linger_config, *(entry.linger_config for entry in reversed(entries))]
    return replace(
        given,
        matrix=matrix,
        platform=platform,
        part=None,
        toolchain=release,
        linger=given.linger or stated.get("linger"),
        linger_config=next((config for config in configs if config != LingerConfig()), given.linger_config),
        through=given.through or stated.get("through"),
        input_shapes={**shapes, **given.input_shapes},
        options=_layered(*(entry.options for entry in entries), given.options),
        states=given.states or {fed: kept for entry in entries for fed, kept in entry.states.items()},
        budget=_layered(*budgets, given.budget),
    )


def _budget(table: Mapping[str, Any], matrix: Matrix) -> Budget:
    sizes: dict[str, Any] = {}
    for name in table.keys() - {"sdk"}:
        try:
            sizes[name] = _READERS.get(name, parse_size)(table[name]) if isinstance(table[name], str) else table[name]
        except ValueError as error:
            raise UsageError(f"budget, {name}: {error}") from None
    return Budget(**sizes).within_sample(table["sdk"], matrix) if "sdk" in table else Budget(**sizes)


def _layered(*layers: _Layered) -> _Layered:
    """Each field from the last layer that sets it."""
    values = ((part.name, getattr(layer, part.name)) for layer in layers for part in fields(layer))
    return replace(layers[0], **{name: value for name, value in values if value not in (None, (), {})})
