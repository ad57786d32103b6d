from typing import Literal

from lnnkb.records.models.base import Part, RecordFile


class Result(Part):
    rule: str
    platform: str
    hash: str
    """Of the rule and its probes as they were when measured."""
    level: Literal["contradicted", "packed", "ran", "matched"]
    accept: str | None = None
    """What the toolchain did with the accepting probe."""
    reject: str | None = None


class EvidenceFile(RecordFile):
    """What `lnnkb verify` measured for one record on one release. Never edited by hand."""

    thinker: str
    record: str
    results: list[Result]
