"""Resolving the records of Thinker's releases: their order, and what each inherits."""

from collections.abc import Callable, Mapping

from packaging.version import InvalidVersion, Version

from lnnkb.records.expression.typecheck import did_you_mean
from lnnkb.records.models.release import Release
from lnnkb.records.problems import Location

_Fault = Callable[[str, Location, str], None]


def resolve_releases(records: Mapping[str, Release], fault: _Fault) -> dict[str, Release]:
    """The sound ones, oldest first. They are edited in place."""
    pending = {name: record for name, record in records.items() if _is_well_named(record, fault)}
    resolved: dict[str, Release] = {}
    while ready := [record for record in pending.values() if record.extends in ("", *resolved)]:
        for record in ready:
            if record.extends:
                _inherit(record, resolved[record.extends])
            for key in ("repository", "default_platform", "option_defaults"):
                if not getattr(record, key):
                    fault(record.file, (key,), "this key is required of a release that extends no other")
            resolved[record.version] = pending.pop(record.version)
    for record in pending.values():
        unknown = f"unknown release {record.extends!r}{did_you_mean(record.extends, records)}"
        fault(record.file, ("extends",), "this leads to no first release" if record.extends in records else unknown)
    return dict(sorted(resolved.items(), key=lambda item: Version(item[0])))


def _is_well_named(record: Release, fault: _Fault) -> bool:
    try:
        spelled = str(Version(record.version))
    except InvalidVersion:
        fault(record.file, ("version",), f"{record.version!r} is not a release number")
        return False
    if spelled != record.version:
        fault(record.file, ("version",), f"write this release as {spelled!r}")
    return True


def _inherit(record: Release, parent: Release) -> None:
    record.repository = record.repository or parent.repository
    record.default_platform = record.default_platform or parent.default_platform
    record.option_defaults = parent.option_defaults | record.option_defaults
    record.config_file = list(dict.fromkeys((*parent.config_file, *record.config_file)))
    record.messages = parent.messages | record.messages
    record.tables = record.tables or parent.tables
    record.passes = parent.passes | record.passes
