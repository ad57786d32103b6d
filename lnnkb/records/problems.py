"""A fault in a record, and where it is."""

from collections.abc import Sequence
from dataclasses import dataclass

from lnnkb.errors import RecordError

Location = Sequence[str | int]


@dataclass(frozen=True)
class Problem:
    file: str
    line: int
    field: str
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.field + ': ' if self.field else ''}{self.message}"


class InvalidMatrix(RecordError):
    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = list(dict.fromkeys(problems))
        more = len(self.problems) - 1
        super().__init__(f"{self.problems[0]}" + (f" (and {more} more; `lnnkb lint` lists all)" if more else ""))


def field_name(at: Location) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in at).lstrip(".")
