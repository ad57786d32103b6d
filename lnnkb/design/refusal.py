"""Why nothing fits, and the nearest requirements under which something would."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from lnnkb.design.code import Task
from lnnkb.design.search import Sizes
from lnnkb.design.sizing import Sized
from lnnkb.engine.settings import Settings

_MOST_HALVINGS = 6


@dataclass
class WayOut:
    """Other requirements, under which the family's smallest network was judged to fit."""

    changes: dict[str, Any]
    """New values for fields of Budget, or for `input`, `classes` or `through`."""
    packer_options: list[str]


@dataclass
class Refusal:
    smallest: Sized
    """The family's smallest network, which has the obstacles."""
    would_fit: list[WayOut]


def refuse(sizes: Sizes) -> Refusal:
    ways = [*islice(_larger_budgets(sizes), 1), *islice(_smaller_tasks(sizes), 1)]
    if not ways and sizes.smallest.report.verdict == "unknown" and not sizes.settings.through:
        ways += _if_it_fits(sizes, sizes.task, replace(sizes.settings, through="pack"), {"through": "pack"})
    return Refusal(sizes.smallest, ways)


def _if_it_fits(sizes: Sizes, task: Task, settings: Settings, changes: dict[str, Any]) -> Iterator[WayOut]:
    if (smallest := Sizes(sizes.family, task, settings).with_room().smallest).fits:
        yield WayOut(changes, smallest.report.packer_options)


def _larger_budgets(sizes: Sizes) -> Iterator[WayOut]:
    """With other options for the packer, where the chip itself has too little shared memory without them."""
    for tried in (sizes, *sizes.with_less_shared_memory()) if any(it.share > 1 for it in sizes.smallest.uses) else ():
        raised: dict[str, Any] = {it.limit: it.needs for it in tried.smallest.uses if it.stated and it.share > 1}
        if raised:
            settings = replace(tried.settings, budget=replace(tried.settings.budget, **raised))
            yield from _if_it_fits(sizes, sizes.task, settings, raised)


def _smaller_tasks(sizes: Sizes) -> Iterator[WayOut]:
    asked = sizes.task
    for task in dict.fromkeys(_smaller(asked)):
        values = {"input": (task.shape, asked.shape), "classes": (task.classes, asked.classes)}
        if changes := {name: new for name, (new, old) in values.items() if new != old}:
            yield from _if_it_fits(sizes, task, sizes.settings, changes)


def _smaller(task: Task) -> Iterator[Task]:
    """With a batch of 1: the input's long sides halved again and again; then the classes; then both."""
    shapes, classes = [(1, *task.shape[1:])], [task.classes]
    for _ in range(_MOST_HALVINGS):
        shapes.append(tuple(size // 2 if size > 3 and 2 * size > max(shapes[-1]) else size for size in shapes[-1]))
        classes.append(classes[-1] // 2 if classes[-1] > 3 else classes[-1])
    yield from (Task(shape, task.classes) for shape in shapes)
    yield from (Task(shapes[0], count) for count in classes)
    yield from map(Task, shapes, classes)
