"""What `lnnkb query` answers for each PyTorch name, on each chip and release."""

from __future__ import annotations

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from lnnkb import Matrix, query
from lnnkb.inspection import QueryReport, spellings

Answers = dict[tuple[str, str, str], QueryReport]
"""By name, platform and release."""


def all_answers(matrix: Matrix, platforms: Sequence[str], releases: Sequence[str]) -> Answers:
    """Some thousands of questions, so every core takes a share."""
    targets = [(matrix.roots[-1], platform, release) for platform in platforms for release in releases]
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        return {
            key: report for found in pool.map(_on_target, *zip(*targets, strict=True)) for key, report in found.items()
        }


def _on_target(folder: Path, platform: str, release: str) -> Answers:
    matrix = Matrix(folder)
    linger = [release.version for release in matrix.toolchains.linger if not release.only_read][-1]
    return {
        (name, platform, release): query(name, platform, toolchain=release, linger=linger, matrix=matrix)
        for name in spellings(matrix)
    }
