"""Where the documentation speaks of a rule."""

from lnnkb.records.matrix import Matrix


def docs_for(matrix: Matrix, rule: str) -> list[str]:
    """Paths within the site."""
    operator, _, anchor = rule.partition("/")
    return [f"operators/{operator}/#{anchor}"] if operator in matrix.operators else []
