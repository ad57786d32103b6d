"""From record files to validated models, with each fault at its file, line and field."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml import nodes as yaml_nodes
from ruamel.yaml.error import YAMLError

from lnnkb.files import decode_text
from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.kinds import KINDS, kind_of
from lnnkb.records.location import data_folder, is_bundled
from lnnkb.records.models.base import Record
from lnnkb.records.overlay import with_definitions_of
from lnnkb.records.part import Part
from lnnkb.records.problems import InvalidMatrix, Location, Problem, field_name
from lnnkb.records.terms import FORMAT_VERSION
from lnnkb.records.upgrade import (
    StoredVerdicts,
    holds_verdicts,
    listed_releases,
    listed_replacements,
    renamed_in_overlay,
    upgraded_record,
)
from lnnkb.records.written import written_form
from lnnkb.records.yaml_data import YamlFault, parse_yaml

P = TypeVar("P", bound=Part)
MAX_FILE_BYTES = 1 << 20


def read_data(path: Path) -> Any:
    """The plain data of a YAML or JSON file. Raises InvalidMatrix."""

    def fault(message: str, line: int = 1) -> InvalidMatrix:
        return InvalidMatrix([Problem(str(path), line, "", message)])

    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise fault(f"a record file is limited to {MAX_FILE_BYTES} bytes")
        text = decode_text(path.read_bytes())
    except OSError as error:
        raise fault(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError:
        raise fault("the file is not UTF-8 text; save it as UTF-8") from None
    try:
        return json.loads(text) if path.suffix.lower() == ".json" else parse_yaml(text)
    except json.JSONDecodeError as error:
        raise fault(f"not valid JSON: {error.msg}", error.lineno) from None
    except YamlFault as error:
        raise fault(str(error), error.line) from None
    except (ValueError, AssertionError, OverflowError, RecursionError) as error:
        raise fault(f"the file holds a value that cannot be read: {str(error)[:200]}") from None


def load_matrix(files: Mapping[str, Path]) -> tuple[dict[str, Record], dict[str, StoredVerdicts]]:
    """The records as written, and the evidence of format 1. Raises InvalidMatrix with the faults of every file."""
    problems: list[Problem] = []

    @contextmanager
    def noting_faults() -> Iterator[None]:
        try:
            yield
        except InvalidMatrix as error:
            problems.extend(error.problems)

    written, records, verdicts = {}, {}, {}
    for file, path in files.items():
        with noting_faults():
            written[file] = _read_record(file, path)
    is_overlay = is_bundled(files["toolchains.yaml"])
    for file, data in written.items():
        with noting_faults():
            path, bundled = files[file], data_folder("matrix") / file
            if holds_verdicts(file, data):
                verdicts[file] = _validated(StoredVerdicts, data, path)
                continue
            data = upgraded_record(file, renamed_in_overlay(file, data) if is_overlay else data)
            if is_overlay and not is_bundled(path) and bundled.is_file():
                data = with_definitions_of(read_data(bundled), data, kind_of(file))
            records[file] = _record(file, data, path)
    for file, data in listed_releases(written).items():
        with noting_faults():
            records[file] = _record(file, data, files["toolchains.yaml"])
            records[file].file = "toolchains.yaml"
    for holder, file, data in listed_replacements(written):
        with noting_faults():
            records[file] = _record(file, data, files[holder])
            records[file].file = holder
    if problems:
        raise InvalidMatrix(problems)
    return records, verdicts


def load_record(file: str, path: Path) -> Record:
    """Validate the record that lies at `file` within its matrix. Raises InvalidMatrix."""
    return _record(file, upgraded_record(file, _read_record(file, path)), path)


def _read_record(file: str, path: Path) -> dict[str, Any]:
    if (kind := kind_of(file)) not in KINDS:
        message = f"a matrix has no {kind!r}{did_you_mean(kind, KINDS) or '; it has ' + ', '.join(KINDS)}"
        raise InvalidMatrix([Problem(str(path), 1, "", message)])
    if not isinstance(data := read_data(path), dict):
        raise InvalidMatrix([Problem(str(path), 1, "", "a record is a mapping of keys to values")])
    return data


def _record(file: str, data: dict[str, Any], path: Path) -> Record:
    record = _validated(KINDS[kind_of(file)].model, data, path)
    record.file = file
    return record


def _validated(model: type[P], data: dict[str, Any], path: Path) -> P:
    try:
        part: P = written_form(model).validate_python(data)
    except ValidationError as error:
        raise InvalidMatrix(_explain(path, data, error.errors(), model)) from None
    return part


def _explain(path: Path, data: Any, errors: list[ErrorDetails], model: type[Part]) -> list[Problem]:
    """One problem per place. pydantic reports each arm of a union; the arm that got furthest is the one meant."""
    found: dict[tuple[str | int, ...], str] = {}
    for error in sorted(errors, key=lambda error: error["type"] != "extra_forbidden"):
        at, value = [], data
        for step in error["loc"]:
            in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
            if in_list or (isinstance(value, dict) and step in value):
                at.append(step)
                value = value[step]
        message = error["msg"].removeprefix("Value error, ")
        if error["type"] == "missing":
            at.append(error["loc"][-1])
            message = "this key is required"
        elif error["type"] == "extra_forbidden":
            key = str(at[-1])
            message = f"unknown key{did_you_mean(key.lower(), _keys(model) - {key})}"
        elif error["type"] == "string_type" and isinstance(value, float):
            message = f"this must be text: put it in quotes, or it is read as the number {value}"
        elif error["type"] == "string_type" and isinstance(value, list) and "'value':" in str(value):
            message = "a formula lists its cases under the key `cases`, and the last that applies wins"
        elif error["type"] in ("int_type", "literal_error") and isinstance(value, str) and value.isdecimal():
            message = "this must be a number: take the quotes away"
        elif at == ["format_version"]:
            message = f"this lnnkb reads format versions up to {FORMAT_VERSION}, not {value!r}; upgrade lnnkb"
        found.setdefault(tuple(at), message)
    deepest = [at for at in found if not any(other != at and other[: len(at)] == at for other in found)]
    return [problem_at(path, at, found[at]) for at in deepest]


def _keys(model: type[Part]) -> set[str]:
    schema = written_form(model).json_schema()
    return {key for part in (schema, *schema.get("$defs", {}).values()) for key in part.get("properties", ())}


def problem_at(path: Path, at: Location, message: str) -> Problem:
    return Problem(str(path), line_of(path, at), field_name(at), message)


def line_of(path: Path, at: Location) -> int:
    """The line of a field, or of the nearest enclosing one that is written in the file."""
    node, line = _outline(path.read_bytes()), 1
    for step in at:
        if isinstance(node, yaml_nodes.MappingNode):
            entry = next(((key, value) for key, value in node.value if key.value == str(step)), None)
        elif isinstance(node, yaml_nodes.SequenceNode) and isinstance(step, int) and step < len(node.value):
            entry = node.value[step], node.value[step]
        else:
            entry = None
        if entry is None:
            break
        line, node = entry[0].start_mark.line + 1, entry[1]
    return line


@lru_cache(maxsize=8)
def _outline(content: bytes) -> Any:
    try:
        return YAML(typ="safe", pure=True).compose(decode_text(content))
    except YAMLError:
        return None
