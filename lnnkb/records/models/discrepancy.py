from lnnkb.records.models.base import Part, RecordFile


class WrittenDiscrepancy(Part):
    file: str
    """Within the repository."""
    documented: str
    actual: str
    rules: list[str] = []
    """The rules whose evidence shows what really happens."""
    basis: str = ""
    """How it is known, where no rule covers it."""


class WrittenDiscrepancies(RecordFile):
    """Where one release's own documents and its behaviour disagree."""

    tool: str
    release: str
    discrepancies: list[WrittenDiscrepancy]
