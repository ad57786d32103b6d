"""`lnnkb fmt`: one form for a record, with its comments and its meaning kept."""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ruamel.yaml.error import YAMLError

from lnnkb.errors import RecordError, UsageError
from lnnkb.files import decode_text
from lnnkb.records.kinds import KINDS, kind_of
from lnnkb.records.loading import load_record, read_data
from lnnkb.records.location import matrix_files, matrix_roots
from lnnkb.records.models.base import Case, History, Record, Scope
from lnnkb.records.models.operator import Example, Proof
from lnnkb.records.part import Part, fields_of
from lnnkb.records.schema import schema_name
from lnnkb.records.upgrade import listed_releases, listed_replacements, upgraded_record
from lnnkb.records.yaml_data import YamlFault, parse_yaml
from lnnkb.review.yaml_edit import saying
from lnnkb.review.yaml_layout import write_document
from lnnkb.review.yaml_tree import SCHEMA_LINE, YamlDocument, YamlValue, comments_of, read_document

# A rule reads: which one, where it applies, what it tests, what it tells the user, how it is measured.
_FIRST = (
    "id",
    "use",
    "claim",
    "platforms",
    "since",
    "thinker",
    "when",
    "where",
    "stage",
    "graph",
    "before",
    "violation",
    "lifted",
)
_LAST = (
    "says",
    "effect",
    "advice",
    "channel_count_after",
    "alternative",
    "refusal",
    "probe",
    "probes",
    "sources",
    "cases",
)


def record_files(path: Path) -> dict[Path, str]:
    """The YAML records at a path, which is a matrix, a folder in one or a file, each with its place in the matrix."""
    if not path.exists():
        raise UsageError(f"{path} does not exist")
    if path.is_file():
        found = [path]
    else:
        folder = path if path.resolve().name in KINDS else matrix_roots(path)[-1]
        found = list(matrix_files([folder]).values())
    return {file: _place(file) for file in found if file.suffix.lower() != ".json"}


def _place(path: Path) -> str:
    parts = Path(os.path.abspath(path)).parts  # noqa: PTH100 (a link's place counts, not its target's)
    if path.stem == "toolchains":
        return path.name
    if kinds := [index for index, part in enumerate(parts[:-1]) if part in KINDS]:
        return "/".join(parts[kinds[-1] :])
    raise UsageError(f"{path} is not a record: it lies in none of the folders of a matrix, such as operators/")


def formatted(file: str, path: Path) -> str:
    """The canonical text of the record at `file` within its matrix. Raises RecordError if it does not load."""
    record = load_record(file, path)
    if listed_releases(written := {file: read_data(path)}) or any(listed_replacements(written)):
        raise RecordError(f"{path} holds what today's format keeps in other files; run `lnnkb fmt` on its whole folder")
    text = decode_text(path.read_bytes())
    try:
        document = read_document(text)
    except (RecordError, YAMLError) as error:
        raise RecordError(f"{path}: cannot be formatted: {error}") from None
    data = upgraded_record(file, read_data(path))
    document.root = saying(document.root, data)
    in_blocks = {document.root, *_arrange(document.root, record)}
    in_blocks |= {entry.value for entry in document.root.entries if _holds_entries(entry.value)}
    _name_schema(document, file, path)
    result = write_document(document, in_blocks)
    if result != text and _content(result, None) != _content(text, data):
        raise RecordError(f"{path}: cannot be formatted without changing what it says; it is left as it is")
    return result


def _holds_entries(value: YamlValue) -> bool:
    """At the top of a record, such a value gets a line for each entry, so that a change touches only its own line."""
    return value.kind == "mapping" or any(entry.value.kind == "mapping" for entry in value.entries)


def _arrange(value: YamlValue, model: Any, *, is_case: bool = False) -> Iterator[YamlValue]:
    """Put the keys that the format defines in order, and give the values that are written one key to a line.

    The keys that an author chose keep their order, which for `let`, `inputs` and `outputs` has a meaning.
    """
    if isinstance(model, str) and value.kind == "list":  # the clauses of a test
        yield value
    if isinstance(model, list) and model and isinstance(model[0], Case) and value.kind == "mapping":
        written = [entry.value for entry in value.entries if entry.key and entry.key.text == "cases"]
        yield from (value, *written)
        model = History(cases=model[: sum(len(cases.entries) for cases in written)][::-1])
    if isinstance(model, Part):
        fields = {field.key: name for name, field in fields_of(type(model)).items()}
        order = list(fields)
        if isinstance(model, Scope) and not isinstance(model, Record):
            order = [*_FIRST, *(name for name in fields if name not in (*_FIRST, *_LAST)), *_LAST]
            yield from () if is_case or isinstance(model, Proof) else [value]
        if isinstance(model, Example):
            yield from (entry.value for entry in value.entries if entry.key and entry.key.text == "inputs")
        value.entries.sort(key=lambda entry: order.index(entry.key.text) if entry.key else 0)
        model = {key: getattr(model, name) for key, name in fields.items()}
    for index, entry in enumerate(value.entries):
        if isinstance(model, dict) and entry.key:
            yield from _arrange(entry.value, model.get(entry.key.text), is_case=entry.key.text == "cases")
        elif isinstance(model, list) and not entry.key:
            yield from _arrange(entry.value, model[index], is_case=is_case)


def _name_schema(document: YamlDocument, file: str, path: Path) -> None:
    """Point editors at the right schema: the one beside the matrix, else where the file's own line looks for it."""
    name = schema_name(kind_of(file))
    beside = "../" * (file.count("/") + 1) + "schema/"
    written = next(filter(None, map(SCHEMA_LINE.match, document.head)), None)
    if (path.parent / beside / name).is_file():
        folder = beside
    elif written:
        folder = written[1][: written[1].rfind("/") + 1]
    else:
        return
    others = [comment for comment in document.head if not SCHEMA_LINE.match(comment)]
    document.head = [f"# yaml-language-server: $schema={folder}{name}", *others]


def _content(text: str, data: Any) -> tuple[str, list[str]]:
    """What a text says, unless `data` is given in its place, and its comments."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {repr(key): plain(item) for key, item in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else repr(value)

    try:
        data = plain(data or parse_yaml(text))
    except YamlFault:
        data = None
    return json.dumps(data, sort_keys=True), sorted(it for it in comments_of(text) if not SCHEMA_LINE.match(it))
