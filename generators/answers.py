"""What `lnnkb query` answers for each PyTorch name and for the compared calls, on each chip and release."""

from __future__ import annotations

import gc
import multiprocessing
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ruamel.yaml import YAML

from lnnkb import Matrix, NodeResult
from lnnkb.inspection import Adviser, JudgedCall, QueryReport, Settings, fate_words, spellings

Shapes = tuple[tuple[int, ...], ...]
BLOCKED = "blocked"
"""The fate of a call that fails as it is written, and for which `lnnkb fix` was not tried."""


class Outcome(NamedTuple):
    fate: str
    words: str
    share_mem_bytes: int | None
    cause: str
    """The sentence of the first rule that it breaks."""


@dataclass
class Answers:
    """On one chip with one release."""

    reports: dict[str, QueryReport]
    operators: dict[str, list[str]] = field(default_factory=dict)
    """By name, what its ordinary uses are exported as."""
    calls: dict[tuple[str, str, Shapes], Outcome] = field(default_factory=dict)
    """By name, call and input shapes: the ordinary uses, and then the compared calls."""


def all_answers(matrix: Matrix, platforms: Sequence[str], releases: Sequence[str]) -> dict[tuple[str, str], Answers]:
    """By platform and release. Some thousands of questions, so every core takes a share."""
    targets = [(platform, release) for platform in platforms for release in releases]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        found = pool.map(_on_target, [matrix.roots[-1]] * len(targets), *zip(*targets, strict=True))
        return dict(zip(targets, found, strict=True))


@cache
def _matrix(folder: Path) -> Matrix:
    matrix = Matrix(folder)
    gc.set_threshold(200_000)  # graphs are cycles of small objects, and looking for them takes a fifth of the time
    return matrix


def _on_target(folder: Path, platform: str, release: str) -> Answers:
    matrix = _matrix(folder)
    linger = [release.version for release in matrix.toolchains.linger if not release.only_read][-1]
    adviser = Adviser(Settings(matrix, platform, release, linger), platform)
    answers = Answers({name: adviser.ask(name) for name in spellings(matrix)})
    for name, report in answers.reports.items():
        judged = [adviser.judged(use.call, use.inputs) for use in report.uses]
        exported = (node.exported_as for call in judged for node in _own_nodes(call))
        answers.operators[name] = [*dict.fromkeys(adviser.target.operator(it).name for it in exported if it)]
        for use, call in zip(report.uses, judged, strict=True):
            answers.calls[name, use.call, tuple(map(tuple, use.inputs))] = _outcome(call, use.fate, fate_words(use))
    for name, text, shapes in compared_calls():
        if name in answers.reports:
            call = adviser.judged(text, shapes)
            # The search for a repair takes ten times as long as the verdict.
            fate = (BLOCKED, "blocked as written") if call.broken else (call.fate, fate_words(call.summary()))
            answers.calls[name, text, shapes] = _outcome(call, *fate)
    return answers


def _own_nodes(call: JudgedCall) -> list[NodeResult]:
    labels = {own.label for own in call.trial.calls}
    return [node for node in call.report.nodes if node.name in labels]


def _outcome(call: JudgedCall, fate: str, words: str) -> Outcome:
    """The plan of a call that is blocked means something only if it is the plan that blocks it."""
    cause, use = next((it for it in call.report.errors() if it.rule in call.broken), None), call.report.memory
    tells = use and (not cause or "graph.share_mem_bytes" in cause.observed)
    return Outcome(fate, words, use.share_mem_bytes if use and tells else None, cause.limit if cause else "")


def compared_calls() -> Iterator[tuple[str, str, Shapes]]:
    listed = YAML(typ="safe").load(Path(__file__).with_name("compared_calls.yaml"))
    for name, calls in listed.items():
        for text, *inputs in calls:
            yield from ((name, text, (tuple(dims),)) for dims in inputs)
