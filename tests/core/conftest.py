import pytest

import lnnkb
from lnnkb.evidence.probes import build_probe


@pytest.fixture
def probe(matrix):
    """A model built as a record's probe is."""
    return lambda operator, platform="arcs", **changes: build_probe(matrix, operator, changes, platform, "3.0.4")


@pytest.fixture
def judged(matrix, probe):
    """The report on such a model."""

    def judge(operator, platform="arcs", **changes):
        built = probe(operator, platform, **changes)
        return lnnkb.check(built.model, platform, toolchain="3.0.4", options=built.options, matrix=matrix)

    return judge


@pytest.fixture
def edit(matrix_copy):
    """Replace the first occurrence of a text in a record of the copied matrix, and give the matrix's folder."""

    def replace(file, old, new):
        path = matrix_copy / file
        text = path.read_text()
        assert old in text
        path.write_text(text.replace(old, new, 1))
        return matrix_copy

    return replace
