from lnnkb.records.models.base import Part, RecordFile
from lnnkb.records.terms import ProbeOutcome, ProbeSide


class WrittenEvidenceLine(Part):
    """What happened to one probe, on every platform and release where the same happened."""

    rule: str
    side: ProbeSide
    probe: str
    """A digest of the probe and all that it is built from."""
    platforms: list[str]
    releases: list[str]
    outcome: ProbeOutcome
    reason: str = ""
    share_mem: int | None = None
    """The bytes of shared memory that the packer planned."""
    outputs: str = ""
    """The shapes of the package's outputs, sorted: "1x16 1x8x4"."""


class WrittenToolIdentity(Part):
    """A vendor's program from which a release's observations came."""

    release: str
    tool: str
    platform: str = ""
    states: str = ""
    """The release that it gives as its own."""
    digest: str
    """Of the packer's source, or of the simulator as it was built."""


class WrittenEvidence(RecordFile):
    """What `lnnkb verify` observed. Never edited by hand."""

    tools: list[WrittenToolIdentity] = []
    observations: list[WrittenEvidenceLine] = []
    tested: dict[str, list[str]] = {}
    """For each rule, digests of the forms of its test that lnnkb has held against these observations."""
