"""From the files of a matrix to its compiled form."""

from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from pydantic import BaseModel

from lnnkb.records.binding import Binder
from lnnkb.records.exports import resolve_exports
from lnnkb.records.kinds import kind_of
from lnnkb.records.loading import load_record
from lnnkb.records.models.base import RecordFile
from lnnkb.records.models.evidence import EvidenceFile
from lnnkb.records.problems import InvalidMatrix, Problem
from lnnkb.records.recipes import resolve_recipes
from lnnkb.records.repairs import resolve_repairs
from lnnkb.records.resolve import Resolver


def load_records(files: Mapping[str, Path]) -> dict[str, RecordFile]:
    """The records as written. Raises InvalidMatrix with the faults of every file."""
    records: dict[str, RecordFile] = {}
    problems: list[Problem] = []
    for file, path in files.items():
        try:
            records[file] = load_record(file, path)
        except InvalidMatrix as error:
            problems += error.problems
    if problems:
        raise InvalidMatrix(problems)
    return records


def compile_matrix(files: Mapping[str, Path]) -> dict[str, list[Any]]:
    """The resolved records of each kind, as plain objects that load without pydantic."""
    records = load_records(files)
    resolver = Resolver(records, files)
    resolver.resolve()
    resolve_exports(resolver)
    resolve_recipes(resolver)
    evidence = [record for record in records.values() if isinstance(record, EvidenceFile)]
    binder = Binder(resolver.operators, resolver.platforms, evidence)
    binder.bind()
    resolve_repairs(resolver, binder)
    compiled: dict[str, list[Any]] = {}
    seen: dict[int, Any] = {}
    for file, record in records.items():
        if kind_of(file) not in ("rules", "runtime"):  # these now live in their operators
            compiled.setdefault(kind_of(file), []).append(_plain(record, seen))
    return compiled


def _plain(value: Any, seen: dict[int, Any]) -> Any:
    if value is None or type(value) in (str, int, bool, float):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item, seen) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item, seen) for key, item in value.items()}
    if isinstance(value, BaseModel):
        if id(value) not in seen:
            seen[id(value)] = SimpleNamespace(**_plain(vars(value), seen))
        return seen[id(value)]
    return str(value)
