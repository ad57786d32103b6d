from pydantic.json_schema import SkipJsonSchema

from lnnkb.records.models.base import Id, Name, RecordFile, WrittenFormula, WrittenSource, derived


class WrittenRewrite(RecordFile):
    """One thing that the packer does to a graph before it judges it."""

    rewrite: Id
    summary: str
    order: int
    """Rewrites run from low to high."""
    function: Name | None = None
    """The function in lnnkb.engine.rewrites that edits the graph, on releases whose `passes` name none."""
    thinker: str = ""
    """Outside this range of releases it changes nothing. The conditions that are judged before it still are."""
    marks: dict[Id, str] = {}
    """What it writes on nodes, for conditions and guards to test with `'MARK' in marks`."""
    operators: dict[str, dict[Name, WrittenFormula]] = {}
    """The operators that it looks at, each with the function's parameters; `when` is the trigger."""
    constants: dict[Name, int | str | list[str]] = {}
    sources: list[WrittenSource] = []
    functions: SkipJsonSchema[dict[str, str]] = derived({})
