"""Comparing two sides on every platform and release, and saying once what holds on several."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from lnnkb.records.kinds import KINDS
from lnnkb.records.matrix import Matrix
from lnnkb.records.terms import evidence_key
from lnnkb.review.definitions import Definitions
from lnnkb.review.diff.change import Change, Kind
from lnnkb.review.diff.fields import edits, in_scope, is_wording, view
from lnnkb.review.diff.rules import rule_changes
from lnnkb.review.diff.sides import Side

_IN_OPERATORS = ("operators", "evidence")


class _Place(NamedTuple):
    matrix: Matrix
    platform: str
    release: str

    def view(self, record: Any, *without: str) -> Any:
        return view(record, self.platform, self.release, without)

    def definitions(self, operator: str) -> Definitions | None:
        record = self.matrix.operators.get(operator)
        return Definitions(record, self.matrix.platforms[self.platform], self.release) if record else None


def compare(old: Side, new: Side, platform: str | None = None, release: str | None = None) -> list[Change]:
    """A new release is compared with the one that answered for it, and a new platform with the one it is like."""
    platforms, releases = list({**old.matrix.platforms, **new.matrix.platforms}), list(new.matrix.releases)
    if platform:
        platforms = [
            (new if platform.strip().lower() in new.matrix.platforms else old).matrix.platform(platform).platform
        ]
    release = release and new.matrix.release(release).version
    releases = [only] if (only := new.release or release) else releases
    found = [
        (change, name, version)
        for name in platforms
        for version in releases
        for change in _on_platform(old, new, name, version)
    ]
    changes = _merged(found)
    return sorted(changes, key=lambda change: (get_args(Kind).index(change.kind), change.subject))


def _on_platform(old: Side, new: Side, platform: str, release: str) -> Iterator[Change]:
    if platform not in new.matrix.platforms:
        yield Change(f"platforms/{platform}", "removed")
        return
    former = platform if platform in old.matrix.platforms else new.matrix.platforms[platform].like
    if former != platform:
        yield Change(f"platforms/{platform}", "added", where=f"like {former}" if former else "")
    if former not in old.matrix.platforms:
        return
    before = _Place(old.matrix, former, old.release or old.matrix.nearest_release(release).version)
    after = _Place(new.matrix, platform, release)
    alike = before[1:] == after[1:]
    same_constants = before.view(old.matrix.platforms[former]) == after.view(new.matrix.platforms[platform])
    for name in {**old.matrix.operators, **new.matrix.operators}:
        was, now = old.matrix.operators.get(name), new.matrix.operators.get(name)
        if not (alike and same_constants and was == now):
            views = (
                it and place.view(it, "claims", "conditions", "proofs") for place, it in ((before, was), (after, now))
            )
            yield from _record_changes(name, *views, wording=alike)
            yield from rule_changes(before.definitions(name), after.definitions(name), evidence=alike)
    for kind in (kind for kind in KINDS if kind not in _IN_OPERATORS):
        if not (alike and old.matrix.records(kind) == new.matrix.records(kind)):
            were, are = (_records(kind, place) for place in (before, after))
            for name in {**were, **are}:
                subject = f"platforms/{platform}" if kind == "platforms" else name
                yield from _record_changes(
                    subject, were.get(name), are.get(name), wording=alike or kind in ("toolchains", "releases")
                )
    if old.release:
        views = (place.view(place.matrix.releases[place.release].option_defaults) for place in (before, after))
        yield from _record_changes("option defaults", *views, wording=False)


def _records(kind: str, place: _Place) -> dict[str, Any]:
    if kind == "platforms":
        return {kind: place.view(place.matrix.platforms[place.platform], "platform")}
    records = (record for record in place.matrix.records(kind) if in_scope(record, place.platform, place.release))
    return {
        f"releases/{record.version}" if kind == "releases" else record.file.removesuffix(".yaml"): place.view(
            record, "trials", "recipes", "thinker"
        )
        | _level(record, place)
        for record in records
    }


def _level(record: Any, place: _Place) -> dict[str, str]:
    """Beside the rules, only repairs are measured."""
    levels = getattr(record, "evidence", None)
    return {"evidence": levels.get(evidence_key(place.release, place.platform), "none")} if levels else {}


def _record_changes(subject: str, old: Any, new: Any, *, wording: bool) -> Iterator[Change]:
    if old is None or new is None:
        yield Change(subject, "removed" if new is None else "added")
        return
    for edit in edits(old, new):
        if edit.what == "evidence":
            yield from [Change(subject, "evidence", old_evidence=edit.old, new_evidence=edit.new)] if wording else ()
            continue
        probes = edit.what.partition(".")[0] in ("example", "probes")
        kind: Kind = "probes" if probes else "reworded" if is_wording(edit) else "changed"
        if subject.startswith("diagnostics/") and edit.what.endswith(".pattern"):
            kind = "changed"
        if wording or kind == "changed":
            yield Change(subject, kind, (replace(edit, what=edit.what.removesuffix(".value")),))


def _merged(found: Sequence[tuple[Change, str, str]]) -> Iterator[Change]:
    groups: dict[str, tuple[Change, dict[str, list[str]]]] = {}
    for change, platform, release in found:
        groups.setdefault(repr(change), (change, {}))[1].setdefault(platform, []).append(release)
    for change, places in groups.values():
        for versions in dict.fromkeys(tuple(dict.fromkeys(it)) for it in places.values()):
            names = [name for name, its in places.items() if set(its) == set(versions)]
            yield replace(change, platforms=names, releases=list(versions))
