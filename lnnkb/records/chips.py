"""Resolving part numbers and the reports from chips: what each names must exist."""

from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.models.chip import Series, Sighting
from lnnkb.records.problems import InvalidMatrix
from lnnkb.records.resolve import Resolver


def resolve_chips(resolver: Resolver) -> None:
    platforms: dict[str, str] = {}
    for series in resolver.all_of(Series):
        if series.platform not in resolver.platforms:
            resolver.fault(series.file, ("platform",), _unknown("platform", series.platform, [*resolver.platforms]))
        for sdk in series.sdks:
            sdk.platform = series.platform
        for index, chip in enumerate(series.parts):
            chip.platform, chip.source = series.platform, series.source
            for number in (chip.part, *chip.also):
                if number in platforms:
                    resolver.fault(series.file, ("parts", index), f"the part {number} is recorded twice")
                platforms[number] = series.platform
    releases = [release.version for release in resolver.toolchains.thinker]
    for sighting in resolver.all_of(Sighting):
        sighting.platform = platforms.get(sighting.part, "")
        named = [("part", "part", sighting.part, [*platforms]), ("thinker", "release", sighting.thinker, releases)]
        named += [("pattern", "operator", operator, [*resolver.operators]) for operator in sighting.pattern]
        for key, kind, name, known in named:
            if name not in known:
                resolver.fault(sighting.file, (key,), _unknown(kind, name, known))
    if resolver.problems:
        raise InvalidMatrix(resolver.problems)


def _unknown(kind: str, name: str, known: list[str]) -> str:
    return f"unknown {kind} {name!r}{did_you_mean(name, known)}"
