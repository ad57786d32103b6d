"""Parts that every kind of record uses."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import SkipJsonSchema

Id = Annotated[str, Field(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]
Name = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Expression = str
Probe = dict[str, Any]
"""Changes to an operator's example; docs/reference/records.md lists the keys."""


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True, defer_build=True)


def derived(default: Any) -> Any:
    """A field that compiling fills in. It is absent from the schema, and a record may not set it."""
    return Field(default_factory=lambda: default.copy() if hasattr(default, "copy") else default, repr=False)


class RecordFile(Part):
    format_version: Literal[2]
    file: SkipJsonSchema[str] = derived("")


class WrittenSource(Part):
    """Where a fact was read. The release's record gives the repository and the commit."""

    thinker: str
    file: str
    note: str = ""


class WrittenScope(Part):
    platforms: list[str] = []
    """Empty means every platform."""
    since: str = ""
    """The first release on which it holds. By default that of toolchains.yaml."""
    thinker: str = ""
    """A release range such as "<3.0.9" or "==3.0.7"."""
    when: Expression = ""
    releases: SkipJsonSchema[list[str]] = derived([])


class WrittenCase(WrittenScope):
    value: Expression | int | bool


WrittenFormula = Expression | int | bool | list[WrittenCase]
"""An expression, or cases of which the first that applies gives the value."""
