from pydantic.json_schema import SkipJsonSchema

from lnnkb.records.models.base import Formula, Id, Name, RecordFile, Source, derived


class Rewrite(RecordFile):
    """One thing that the packer does to a graph before it judges it."""

    rewrite: Id
    summary: str
    order: int
    """Rewrites run from low to high."""
    function: Name
    """The function in lnnkb.engine.rewrites that edits the graph."""
    thinker: str = ""
    marks: dict[Id, str] = {}
    """What it writes on nodes, for conditions and guards to test with `'MARK' in marks`."""
    operators: dict[str, dict[Name, Formula]] = {}
    """The operators that it looks at, each with the function's parameters; `when` is the trigger."""
    constants: dict[Name, int | str | list[str]] = {}
    sources: list[Source] = []
    releases: SkipJsonSchema[list[str]] = derived([])
