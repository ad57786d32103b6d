"""Which model describes the files of each folder of the matrix."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lnnkb.records.models.base import RecordFile

# Folder (or top-level file): module under lnnkb.records.models, class, schema name.
KINDS = {
    "toolchains": ("release", "WrittenToolchains", "toolchains"),
    "releases": ("release", "WrittenRelease", "release"),
    "platforms": ("platform", "WrittenPlatform", "platform"),
    "operators": ("operator", "WrittenOperator", "operator"),
    "rules": ("operator", "SharedRules", "rules"),
    "runtime": ("operator", "RuntimeRecord", "runtime"),
    "rewrites": ("rewrite", "WrittenRewrite", "rewrite"),
    "exports": ("export", "WrittenExport", "export"),
    "repairs": ("repair", "WrittenRepair", "repair"),
    "adaptations": ("adaptation", "WrittenAdaptation", "adaptation"),
    "trials": ("adaptation", "WrittenTrials", "trials"),
    "confusables": ("confusable", "WrittenConfusable", "confusable"),
    "diagnostics": ("diagnostic", "WrittenDiagnostics", "diagnostics"),
    "blocks": ("block", "WrittenBlock", "block"),
    "layers": ("layer", "WrittenFamily", "layers"),
    "discrepancies": ("discrepancy", "WrittenDiscrepancies", "discrepancies"),
    "evidence": ("evidence", "WrittenEvidence", "evidence"),
}


def kind_of(file: str) -> str:
    """The kind of a path relative to the matrix, such as `operators/Relu.yaml`."""
    return file.split("/")[0].split(".")[0]


def model_of(kind: str) -> "type[RecordFile]":
    module, name, _ = KINDS[kind]
    model: type[RecordFile] = getattr(import_module(f"lnnkb.records.models.{module}"), name)
    return model
