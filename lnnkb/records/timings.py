"""Resolving the cycle models: what each names must exist, and its expressions must fit their operators."""

from lnnkb.records.models.timing import Kernel, Timing
from lnnkb.records.problems import InvalidMatrix, Location
from lnnkb.records.resolve import Resolver


def resolve_timings(resolver: Resolver) -> None:
    for timing in resolver.by_name(Timing, "platform").values():
        resolver.known(timing.file, ("platform",), timing.platform, resolver.platforms, "platform")
        for index, kernel in enumerate(timing.kernels):
            _resolve_kernel(resolver, timing, ("kernels", index), kernel)
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _resolve_kernel(resolver: Resolver, timing: Timing, at: Location, kernel: Kernel) -> None:
    file = timing.file
    for operator in kernel.operators:
        if not resolver.known(file, (*at, "operators"), operator, resolver.operators, "operator"):
            continue
        names = resolver.names[operator]
        resolver.expression(file, (*at, "loads"), kernel.loads, names, "list")
        for index, work in enumerate(kernel.work):
            place = (*at, "work", index)
            if resolver.known(file, (*place, "step"), work.step, timing.steps, "step"):
                kind = timing.steps[work.step].function
                resolver.expression(file, (*place, "sizes"), work.sizes, names, "list" if kind else "number")
            resolver.expression(file, (*place, "times"), work.times, names, "number")
            resolver.expression(file, (*place, "when"), work.when or "True", names, "bool")
