"""Which kind of question was asked: a call, a bare name, or a node with some of its attributes and tensors."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from lnnkb.engine.settings import Settings
from lnnkb.errors import UsageError
from lnnkb.queries.answers import QueryReport
from lnnkb.queries.call import as_query_report, query_call
from lnnkb.queries.names import layer_named, spellings
from lnnkb.queries.node import query_operator
from lnnkb.queries.overview import example_for, layer_overview, operator_overview, with_node_details
from lnnkb.queries.syntax import is_call, needs_arguments
from lnnkb.queries.written import is_shape, parse_shape


def ask(
    question: str,
    settings: Settings,
    platform: str,
    attributes: Mapping[str, Any] = {},
    inputs: Sequence[str | Sequence[int]] = (),
) -> QueryReport:
    """`inputs` are shapes such as `1,16,32,32` for a call, and tensors such as `int8[1,16,32,32]` for a node."""
    chip = settings.matrix.platform(platform)
    written = [it if isinstance(it, str) else ",".join(map(str, it)) for it in inputs]
    report = _answer(question.strip(), settings, chip.platform, attributes, written)
    report.chip = chip.title
    if not report.uses and report.nodes[0].claim:
        report.example = example_for(report.nodes[0].op_type, settings.target(chip.platform))
    return report


def _answer(
    question: str, settings: Settings, platform: str, attributes: Mapping[str, Any], written: list[str]
) -> QueryReport:
    matrix = settings.matrix
    spelling = layer_named(matrix, question.removesuffix("()"))
    # `nn.Conv2d()` cannot be called so, and is then only a way to write the name.
    if question.endswith("()") and not is_call(question[:-2]):
        described = attributes or not all(map(is_shape, written))
        if described or not written or (spelling and needs_arguments(spelling)):
            question = question[:-2]
    if is_call(question):
        if attributes:
            raise UsageError("--attr describes a node; write a call's arguments between its brackets")
        if not spellings(matrix):
            raise UsageError("the matrix has no layers/, which a call needs")
        return query_call(question, list(map(parse_shape, written)), settings, platform)
    if spelling and written and not attributes and all(map(is_shape, written)) and not needs_arguments(spelling):
        return query_call(spelling.call(""), list(map(parse_shape, written)), settings, platform)
    if attributes or written:
        return as_query_report(query_operator(question, replace(settings, platform=platform), attributes, written))
    if spelling:
        return with_node_details(layer_overview(spelling, settings, platform), question, settings)
    return operator_overview(question, settings, platform)


def platforms_asked(settings: Settings, names: Sequence[str]) -> list[str]:
    """With none, or with `all`, every platform that can run a model."""
    matrix = settings.matrix
    given = [part.strip() for name in names or [settings.platform or "all"] for part in name.split(",")]
    running = [name for name, platform in matrix.platforms.items() if not platform.without_runtime]
    meant = (running if name.lower() == "all" else [matrix.platform(name).platform] for name in given)
    return list(dict.fromkeys(name for group in meant for name in group))
