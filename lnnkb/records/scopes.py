"""What a scope's `platforms`, `since` and `thinker` stand for."""

from collections.abc import Iterable, Mapping

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from lnnkb.records.models.platform import WrittenPlatform


class Scopes:
    def __init__(self, platforms: Mapping[str, WrittenPlatform], releases: Iterable[str], since: str) -> None:
        self._platforms, self._since = platforms, since
        self._numbers = {name: Version(name) for name in releases}
        self._ranges: dict[tuple[str, str], list[str]] = {}

    def platforms(self, listed: Iterable[str]) -> list[str]:
        named = {name.lower() for name in listed}
        return [name for name, record in self._platforms.items() if not named or {name, record.like} & named]

    def releases(self, written: str, since: str = "") -> list[str]:
        """Raises InvalidSpecifier."""
        if (written, since) not in self._ranges:
            bounds = SpecifierSet(written) & SpecifierSet(f">={since}" if since else "")
            # Nothing is known of what came before the matrix's first release, so an open range does not reach there.
            if not any(bound.operator in (">", ">=", "==", "~=") for bound in bounds):
                bounds &= SpecifierSet(f">={self._since}")
            inside = (name for name, number in self._numbers.items() if bounds.contains(number, prereleases=True))
            self._ranges[written, since] = list(inside)
        return self._ranges[written, since]
