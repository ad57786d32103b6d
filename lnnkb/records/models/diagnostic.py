from __future__ import annotations

import re
from typing import Annotated, Literal

from lnnkb.records.models.base import Id, Name, Record, Source
from lnnkb.records.part import Part, Written
from lnnkb.records.terms import Stage


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, Written(read=_compiles)]


class Tool(Part):
    """A vendor program, and the lines by which its log shows that it began and ended well."""

    name: Name
    stage: Stage | None = None
    """The stage that it carries out."""
    platforms: list[str] = []
    """Where it works, if not everywhere."""
    packages: list[str] = []
    """Folders by which its frames are known in a Python traceback."""
    begins: Pattern = ""
    succeeds: Pattern = ""
    harmless: Pattern = ""
    """Lines that are no failure. For a tool that never says it succeeded, these and exit status 0 are a good run."""
    silent: bool = False
    """Exit status 0 without a word shows a good run. Not so for a tool that is as silent when its result is wrong."""
    caveat: str = ""
    """What a good run does not prove."""


class Status(Part):
    """A status code of the runtime."""

    code: int
    name: str
    means: dict[Pattern, str]
    """By the calls that return it, the first that fits. A kernel's code goes by tForward; `.*` is any other call."""


class Cause(Part):
    cause: Literal["structure", "split-policy", "threshold", "toolchain", "environment"]
    reason: str
    next: str
    """One command. MODEL and PLATFORM are filled in where they are known."""


class Signature(Part):
    """One kind of failure. Of the signatures that fit a line, the first counts; broad and vague ones are last."""

    id: Id
    tools: list[Name] = []
    """Whose traceback or exit status it may be; empty means anyone's. A printed line fits whoever printed it."""
    stage: Stage | None = None
    """The stage whose findings can explain it. None where the model is not at issue."""
    pattern: Pattern
    """Searched in each line, in each traceback as `Kind in file:function: message`, and in `exit status N`.
    The groups `op`, `index`, `node` and `tensor` locate the node; `status` and `call` look up a status code."""
    elsewhere: Pattern = ""
    """Must be found somewhere in the same log too."""
    exceeds: list[Name] = []
    """Two groups of the patterns; the first number must be larger than the second."""
    example: str
    """A line that the pattern fits."""
    means: str
    causes: list[Cause] = []
    """Likeliest first."""
    rules: list[str] = []
    """Rules that predict it, beside those whose `refusal` fits the line."""
    broad: bool = False
    """It covers a whole class of failures, so it is tried after the others."""
    needs_rule: bool = False
    """It fits only a line that some rule's `refusal` fits too."""
    vague: bool = False
    """It shows only that something failed. Unless a rule's `refusal` fits too, the failure is unrecognised."""
    sources: list[Source] = []

    def check(self) -> None:
        if not re.search(self.pattern, self.example):
            raise ValueError("the pattern does not fit the example")
        groups = {*re.compile(self.pattern).groupindex, *re.compile(self.elsewhere).groupindex}
        if len(self.exceeds) not in (0, 2) or not groups.issuperset(self.exceeds):
            raise ValueError("`exceeds` takes two groups of the patterns")
        if not self.causes and not self.vague:
            raise ValueError("a signature that is not vague needs a cause")


class Diagnostics(Record):
    """What the vendor's programs print when they fail, and what it means."""

    title: str
    tools: list[Tool] = []
    locators: list[Pattern] = []
    """Searched in a failure's line and the next few, for the groups that locate its node."""
    statuses: list[Status] = []
    signatures: list[Signature] = []
