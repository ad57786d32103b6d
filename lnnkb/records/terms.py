"""The fixed terms of a support claim."""

from typing import Literal, get_args

Stage = Literal["export", "pack", "run", "numerics"]
PathKind = Literal["end-to-end", "decomposition", "fusion-only", "definition-only"]
Level = Literal["stale", "contradicted", "none", "source", "packed", "ran", "matched"]

STAGES: tuple[Stage, ...] = get_args(Stage)
LEVELS: tuple[Level, ...] = get_args(Level)
"""Weakest first."""

LEVEL_OF_STAGE: dict[Stage, Level] = {"export": "source", "pack": "packed", "run": "ran", "numerics": "matched"}
"""What a measurement of each stage is called."""

GRAPH, NODE, UNRECORDED = "Graph", "Node", "Unrecorded"
"""Records that stand for the whole graph, for every node, and for an operator that has no record."""


def at_least(level: Level, floor: Level) -> bool:
    return LEVELS.index(level) >= LEVELS.index(floor)


def evidence_key(release: str, platform: str) -> str:
    return f"{release}/{platform}"
