"""The JSON Schemas in schema/: written from the models, and used to validate records as an editor would.

`python -m lnnkb.records.schema` rewrites them.
"""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from lnnkb.files import write_atomically
from lnnkb.records.kinds import KINDS, kind_of
from lnnkb.records.loading import problem_at, read_data
from lnnkb.records.location import data_folder
from lnnkb.records.problems import Problem
from lnnkb.records.upgrade import holds_verdicts, upgraded_record
from lnnkb.records.written import written_form


def schema_name(kind: str) -> str:
    return f"{KINDS[kind].schema}.schema.json"


def generated_schemas() -> dict[str, str]:
    """File name and text of each schema, as the models give it now."""
    dialect = {"$schema": Draft202012Validator.META_SCHEMA["$id"]}
    schemas = {schema_name(name): written_form(kind.model).json_schema() for name, kind in KINDS.items()}
    return {name: json.dumps(dialect | schema, indent=2) + "\n" for name, schema in schemas.items()}


def schema_problems(files: Mapping[str, Path]) -> Iterator[Problem]:
    """Where the records break the shipped schemas."""
    validators: dict[str, Draft202012Validator] = {}
    for file, path in files.items():
        if (kind := kind_of(file)) not in validators:
            validators[kind] = Draft202012Validator(read_data(data_folder("schema") / schema_name(kind)))
        data = read_data(path)
        for error in () if holds_verdicts(file, data) else validators[kind].iter_errors(upgraded_record(file, data)):
            cause = best_match([error])
            yield problem_at(path, list(cause.absolute_path), cause.message[:200])


if __name__ == "__main__":
    for name, text in generated_schemas().items():
        write_atomically(data_folder("schema") / name, text)
