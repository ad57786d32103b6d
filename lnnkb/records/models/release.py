from __future__ import annotations

from typing import Literal, get_args

from lnnkb.records.models.base import Id, Name, Record
from lnnkb.records.models.operator import Condition
from lnnkb.records.part import Derived, Folded, Part

Structure = Literal[
    "model",
    "executor",
    "memory",
    "tensor",
    "shape",
    "operator_type",
    "name_list",
    "size_program",
    "size_graph",
    "transfer",
    "transfer_list",
    "transfer_queue",
]


class Installation(Part):
    """How to make an environment in which the release's packer starts."""

    requirements: list[str]
    pythons: list[str]
    """Python versions on which those requirements install, preferred first."""


class Tables(Part):
    """The sizes from which the runtime's own tables follow; see lnnkb.engine.tables."""

    chip: dict[Structure, int]
    """Its structures with 32-bit pointers."""
    simulator: dict[Structure, int]
    """And with 64-bit pointers."""
    operator_bytes: dict[str, int]
    """An operator's entry without its operands, where attributes make that longer than 16 bytes."""

    def check(self) -> None:
        if missing := [name for name in get_args(Structure) if name not in self.chip or name not in self.simulator]:
            raise ValueError(f"`chip` and `simulator` need the size of {missing[0]}")


class Departure(Part):
    """One form of a rule, as it is on one platform of this release alone."""

    rule: str
    platform: str
    when: str = ""
    """The guard of the form that is meant."""
    change: Condition


class Release(Record):
    """A release of Thinker. It inherits the keys from `repository` to `passes` from the one that it `extends`."""

    version: str
    extends: str = ""
    status: Literal["measured", "read"] = "read"
    """Of a measured release, lint demands complete evidence. One that was read passes `pack` on sources."""
    commit: str = ""
    """The commit that `sources` refer to."""
    changes_read: bool = False
    """The records hold every change of the packer since the release that it extends, so what is known of a `pack` rule
    there counts as read here."""
    repository: str = ""
    default_platform: str = ""
    """What the packer takes a graph, or a node, for when it names no platform."""
    option_defaults: dict[str, int | bool] = {}
    config_file: list[Literal["flags-win", "prefetch-counts", "null-sizes"]] = []
    """The faults of `--config_file` that are mended: docs/reference/settings.md says what the packer does otherwise."""
    messages: dict[Name, str] = {}
    """Regular expressions for the toolchain's wording, which a rule's `refusal` names as `{messages.NAME}`."""
    tables: Tables | None = None
    passes: dict[Id, Name | None] = {}
    """For each record in rewrites/, its function in lnnkb.engine.rewrites; null where the pass changes nothing."""
    install: Installation | None = None
    note: str = ""
    """Said in every report on this release."""
    shipped_in: str = ""
    """The SDK whose firmware has this release's runtime, as a sentence names it."""
    like: str = ""
    """Take every scope as that release does, whatever this one's number. `thinker: ===VERSION` still names it alone."""
    as_in: Folded[dict[str, str]] = {}
    """Operators and rules that are as in yet another release."""
    constants: Folded[dict[str, dict[Name, int]]] = {}
    """By platform: the limits and memory sizes that differ from the platform's record."""
    departures: Folded[list[Departure]] = []

    packers: Derived[list[str]] = []
    """The identities of the packers that its evidence came from."""
    packers_state: Derived[list[str]] = []
    """The releases that those packers call themselves, which need not be this one."""
    runtimes_state: Derived[list[str]] = []
    """The same of its simulators."""


class LingerRelease(Part):
    version: str
    repository: str
    commit: str
    only_read: bool = False
    """Its records were read from source, and never held against a run. It answers only where it is asked for."""
    disables_by_glob: bool = False
    """`disable_submodel` takes patterns, and a disabled module is given real values."""
    note: str = ""


class Toolchains(Record):
    """What the matrix speaks of, beside the records in releases/. A folder with this file is a whole matrix."""

    since: str
    """The release of Thinker from which a scope without a lower bound holds."""
    linger: list[LingerRelease]
    """Oldest first."""

    thinker: Derived[list[Release]] = []
    """Oldest first."""
