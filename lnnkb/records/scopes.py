"""What a scope's `platforms`, `since` and `thinker` stand for."""

from collections.abc import Iterable, Mapping

from packaging.specifiers import SpecifierSet

from lnnkb.records.models.platform import Platform
from lnnkb.records.models.release import Release


class Scopes:
    def __init__(self, platforms: Mapping[str, Platform], releases: Mapping[str, Release], since: str) -> None:
        self._platforms, self._releases, self._since = platforms, releases, since
        self._ranges: dict[tuple[str, ...], list[str]] = {}
        self.subject = ""
        """The operator or rule whose scopes are being read. A release may have it `as_in` another."""

    def taken_as(self, name: str) -> str:
        """The release whose records hold for the subject."""
        release = self._releases[name]
        other = release.as_in.get(self.subject) or release.as_in.get(self.subject.partition("/")[0])
        return other or release.like or name

    def platforms(self, listed: Iterable[str]) -> list[str]:
        named = {name.lower() for name in listed}
        return [name for name, record in self._platforms.items() if not named or {name, record.like} & named]

    def releases(self, written: str, since: str = "") -> list[str]:
        """Raises InvalidSpecifier."""
        if written.startswith("==="):
            return [name for name in self._releases if name == written[3:]]
        numbers = [self.taken_as(name) for name in self._releases]
        if (key := (written, since, *numbers)) not in self._ranges:
            bounds = SpecifierSet(written) & SpecifierSet(f">={since}" if since else "")
            # Nothing is known of what came before the matrix's first release, so an open range does not reach there.
            if not any(bound.operator in (">", ">=", "==", "~=") for bound in bounds):
                bounds &= SpecifierSet(f">={self._since}")
            pairs = zip(self._releases, numbers, strict=True)
            self._ranges[key] = [name for name, number in pairs if bounds.contains(number, prereleases=True)]
        return self._ranges[key]
