"""A guard in words, as far as the records have words for it."""

import re

from generators.catalog import Catalog
from generators.markup import text
from lnnkb.inspection import CONSTRUCT_MARKS, clauses

_MARK = re.compile(r"'([\w-]+)' (not )?in marks")


def guard_words(catalog: Catalog, when: str) -> str:
    """The expression itself belongs with the evidence."""
    meanings = {
        **CONSTRUCT_MARKS,
        **{name: means for it in catalog.matrix.rewrites for name, means in it.marks.items()},
    }
    marks = [_MARK.fullmatch(clause) for clause in (clauses(when) if when else ())]
    known = [mark for mark in marks if mark and mark[1] in meanings]
    phrases = [f"{'unless' if mark[2] else 'if'} “{text(meanings[mark[1]].rstrip('.'))}”" for mark in known]
    return ", ".join(["in some cases"] * (len(known) < len(marks)) + phrases)
