"""Applying what a release's own record says of single rules. `lnnkb toolchain measure` writes such records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TypeVar

from lnnkb.records.cases import changed
from lnnkb.records.models.operator import Rule
from lnnkb.records.models.release import Departure, Release

R = TypeVar("R", bound=Rule)


class Departures:
    def __init__(self, releases: Iterable[Release]) -> None:
        self._by_form: dict[tuple[str, str], list[tuple[str, Departure]]] = defaultdict(list)
        for release in releases:
            for departure in release.departures:
                self._by_form[departure.rule, departure.when].append((release.version, departure))

    def applied(self, form: R) -> Iterator[R]:
        """The form, split where a release departs from it."""
        own: dict[str, dict[str, R]] = defaultdict(dict)
        for release, departure in self._by_form.get((form.rule, form.when), ()):
            if release in form.releases and departure.platform in form.platforms:
                own[release][departure.platform] = changed(own[release].get(departure.platform, form), departure.change)
        if not own:
            yield form
            return
        scopes = [(form, form.platforms, [name for name in form.releases if name not in own])]
        for release, by_platform in own.items():
            scopes.append((form, [name for name in form.platforms if name not in by_platform], [release]))
            scopes += [(result, [name], [release]) for name, result in by_platform.items()]
        for result, platforms, releases in scopes:
            if platforms and releases:
                yield result.replaced(platforms=platforms, releases=releases)
