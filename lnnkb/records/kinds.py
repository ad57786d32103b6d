"""Which model describes the files of each folder of the matrix."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lnnkb.records.models.base import RecordFile

# Folder (or top-level file): module under lnnkb.records.models, class, schema name.
KINDS = {
    "toolchains": ("toolchains", "Toolchains", "toolchains"),
    "platforms": ("platform", "Platform", "platform"),
    "operators": ("operator", "Operator", "operator"),
    "rules": ("operator", "SharedRules", "rules"),
    "runtime": ("operator", "RuntimeRecord", "runtime"),
    "rewrites": ("rewrite", "Rewrite", "rewrite"),
    "exports": ("export", "Export", "export"),
    "repairs": ("repair", "Repair", "repair"),
    "confusables": ("confusable", "Confusable", "confusable"),
    "diagnostics": ("diagnostic", "Diagnostics", "diagnostics"),
    "blocks": ("block", "Block", "block"),
    "discrepancies": ("discrepancy", "Discrepancies", "discrepancies"),
    "evidence": ("evidence", "EvidenceFile", "evidence"),
}


def kind_of(file: str) -> str:
    """The kind of a path relative to the matrix, such as `operators/Relu.yaml`."""
    return file.split("/")[0].split(".")[0]


def model_of(kind: str) -> "type[RecordFile]":
    module, name, _ = KINDS[kind]
    model: type[RecordFile] = getattr(import_module(f"lnnkb.records.models.{module}"), name)
    return model
