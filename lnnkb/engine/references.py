"""Where the documentation speaks of a rule. The site's generators take their page names from here."""

from lnnkb.records.matrix import Matrix


def operator_page(matrix: Matrix, operator: str) -> str:
    """Names that differ only in case, such as topN and TopN, must not share a file on macOS or Windows."""
    rank = sum(other.lower() == operator.lower() and other < operator for other in matrix.operators)
    return f"operators/{operator}-{rank + 1}" if rank else f"operators/{operator}"


def docs_for(matrix: Matrix, rule: str) -> list[str]:
    """Paths within the site."""
    operator, _, anchor = rule.partition("/")
    if operator not in matrix.operators:
        return []
    return [f"{operator_page(matrix, operator)}/#{anchor}"]
