from lnnkb.records.compiled.base import Formula, Record, Source
from lnnkb.records.compiled.frozen import frozen


@frozen
class Rewrite(Record):
    rewrite: str
    summary: str
    order: int
    functions: dict[str, str]
    """By release. On a release that is left out, the pass changes nothing."""
    marks: dict[str, str]
    operators: dict[str, dict[str, Formula]]
    constants: dict[str, int | str | list[str]]
    sources: list[Source]
