from typing import Literal

from lnnkb.records.compiled.base import Record, Source
from lnnkb.records.compiled.frozen import frozen
from lnnkb.records.terms import Stage


@frozen
class Tool:
    name: str
    stage: Stage | None
    platforms: list[str]
    packages: list[str]
    begins: str
    succeeds: str
    harmless: str
    silent: bool
    caveat: str


@frozen
class Status:
    code: int
    name: str
    means: dict[str, str]


@frozen
class Cause:
    cause: Literal["structure", "split-policy", "threshold", "toolchain", "environment"]
    reason: str
    next: str


@frozen
class Signature:
    id: str
    tools: list[str]
    stage: Stage | None
    pattern: str
    elsewhere: str
    exceeds: list[str]
    example: str
    means: str
    causes: list[Cause]
    rules: list[str]
    broad: bool
    needs_rule: bool
    vague: bool
    sources: list[Source]


@frozen
class Diagnostics(Record):
    title: str
    tools: list[Tool]
    locators: list[str]
    statuses: list[Status]
    signatures: list[Signature]
