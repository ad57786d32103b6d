"""What an operator's expressions mean on one platform and release, once limits and `let` names are spelled out."""

from __future__ import annotations

import ast
from functools import cache
from typing import TYPE_CHECKING, Any

from lnnkb.records.expression.syntax import ExpressionError, operands, parse
from lnnkb.records.wording import PlatformFacts

if TYPE_CHECKING:
    from lnnkb.records.models.base import Case, Formula
    from lnnkb.records.models.operator import Operator
    from lnnkb.records.models.platform import Platform


@cache
def normal(expression: str) -> str:
    """One spelling for an expression, whatever its spacing, quotes and spare brackets."""
    try:
        text = ast.unparse(tree := parse(expression))
    except ExpressionError:
        return " ".join(expression.split())
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id=name), args=[ast.GeneratorExp() as loop]):
                text = text.replace(ast.unparse(node), name + ast.unparse(loop))  # it doubles the brackets
    return text


class Definitions:
    def __init__(self, operator: Operator, platform: Platform, release: str) -> None:
        self.operator, self.platform, self.release = operator, platform.platform, release
        self.facts = PlatformFacts(platform, release)
        self.constants = self.facts.known

    def cases(self, formula: Formula | None) -> list[Case]:
        """The cases that can be reached here: those in scope, up to the first without a guard."""
        reached = []
        for case in formula or ():
            if self.platform in case.platforms and self.release in case.releases:
                reached.append(case)
                if not case.when:
                    break
        return reached

    def text(self, name: str) -> str | None:
        """A `let` name as one expression. None for any other name, and for one that has no value here."""
        cases = self.cases(self.operator.let.get(name))
        if not cases:
            return None
        parts = [f"({case.value}) if ({case.when}) else" if case.when else f"({case.value})" for case in cases]
        return normal(" ".join(parts) + (f" no_value_of_{name}" if cases[-1].when else ""))

    def read_by(self, *expressions: object) -> dict[str, Any]:
        """The limits and `let` names that the expressions read, directly or through one another; None if undefined."""
        found: dict[str, Any] = {}
        pending = [str(text) for text in expressions if text]
        while pending:
            for operand in operands(pending.pop()):
                name = operand if operand.startswith(("limits.", "target.")) else operand.partition(".")[0]
                if name in found:
                    continue
                if name.startswith(("limits.", "target.")):
                    found[name] = self.constants.get(name)
                elif name in self.operator.let:
                    found[name] = self.text(name)
                    cases = self.cases(self.operator.let[name])
                    pending += [str(part) for case in cases for part in (case.when, case.value) if part]
        return found
