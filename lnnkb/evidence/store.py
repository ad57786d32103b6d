"""Writing observations to the evidence files of a matrix."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lnnkb.errors import UsageError
from lnnkb.evidence.examine import Measurement
from lnnkb.evidence.jobs import Ledger
from lnnkb.files import write_atomically
from lnnkb.records.models.evidence import Evidence, Observation, ToolIdentity
from lnnkb.records.observations import Observations, masked_digest
from lnnkb.records.terms import EVIDENCE_VERSION

_Entry = tuple[str, str, str, Observation]
"""Rule, side, probe id, and what happened."""
_Places = dict[str, set[str]]
"""The releases, by platform."""


def own_files(ledger: Ledger) -> list[Evidence]:
    """The evidence in the folder that is written to. Under an overlay that is not the bundled evidence."""
    matrix = ledger.matrix
    return [file for file in matrix.evidence if matrix.files[file.file].is_relative_to(matrix.roots[-1])]


def store(ledger: Ledger, measurements: Sequence[Measurement] = (), tools: Iterable[ToolIdentity] = ()) -> list[Path]:
    """Add the measurements to what is stored, drop what no rule needs any more, and give the files that changed."""
    matrix, existing = ledger.matrix, own_files(ledger)
    # An overlay's files take other paths than the bundled ones, which they would replace.
    folder = "evidence/own" if len(matrix.roots) > 1 else "evidence"
    contents = {f"{folder}/{name}.json": body for name, body in _records(ledger, existing, measurements)}
    identities = {(tool.release, tool.platform): tool for tool in (*(t for f in existing for t in f.tools), *tools)}
    for (release, _), tool in sorted(identities.items()):
        stated = {key: value for key, value in vars(tool).items() if value}
        contents.setdefault(f"{folder}/tools/{release}.json", {"tools": []})["tools"].append(stated)
    written = []
    try:
        for file, body in contents.items():
            path, text = matrix.roots[-1] / file, _text(body)
            if not path.is_file() or path.read_text("utf-8") != text:
                write_atomically(path, text)
                written.append(path)
        for path in (matrix.files[file.file] for file in existing if file.file not in contents):
            path.unlink(missing_ok=True)
    except OSError as error:
        cause = f"cannot write {error.filename}: {error.strerror}"
        raise UsageError(f"{cause}; name a folder of your own with --matrix") from None
    return written


def _records(
    ledger: Ledger, existing: list[Evidence], measurements: Sequence[Measurement]
) -> Iterator[tuple[str, dict[str, Any]]]:
    own = Observations(existing)
    for job in (measured.job for measured in measurements if measured.lacks and measured.job.grows):
        own.by_probe.pop((job.probes[0].id, job.release, job.platform), None)
    for measured in (measured for measured in measurements if measured.observations):
        job = measured.job
        for ref, seen in zip(job.probes, measured.observations, strict=True):
            if ledger.stored.by_probe.get(key := (ref.id, job.release, job.platform)) != seen or key in own.by_probe:
                own.by_probe[key] = seen
        if not (job.lifted or measured.disagreements):
            test = ledger.test_digest(job)
            test = masked_digest(test, job.release, measured.observations) if measured.masked else test
            own.tested[job.rule.rule] |= {test} - ledger.stored.tested[job.rule.rule]
    entries: dict[str, dict[_Entry, _Places]] = defaultdict(lambda: defaultdict(lambda: defaultdict(set)))
    tested: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    unfinished: dict[tuple[str, str, str], str] = {}
    for job in (job for release in ledger.matrix.releases for job in ledger.jobs(release)):
        record, rule = job.rule.file.removesuffix(".yaml"), job.rule.rule
        for ref in job.probes:
            key = (ref.id, job.release, job.platform)
            is_named = key in own.by_probe or (rule, job.release, job.platform) in ledger.stored.measured
            if kept := own.by_probe.get(key) or (None if is_named else ledger.stored.by_probe.get(key)):
                entries[record][rule, ref.side, ref.id, kept][job.platform].add(job.release)
            elif key not in ledger.stored.by_probe and not (job.lifted or job.grows):
                unfinished[rule, job.release, job.platform] = record
        if own.tested[rule] and not job.lifted:
            keys = ((ref.id, job.release, job.platform) for ref in job.probes)
            now = [own.by_probe.get(key) or ledger.stored.by_probe.get(key) for key in keys]
            test = ledger.test_digest(job)
            if current := own.tested[rule] & {test, masked_digest(test, job.release, now)}:
                tested[record][rule] |= current
    # Until a changed probe has been run, the observations of the former one stay, and show the rule as stale.
    for line in (line for file in existing for line in file.observations):
        for release, platform in ((release, name) for release in line.releases for name in line.platforms):
            if waiting := unfinished.get((line.rule, release, platform)):
                entry = (line.rule, line.side, line.probe, own.by_probe[line.probe, release, platform])
                entries[waiting][entry][platform].add(release)
    order = {release: index for index, release in enumerate(ledger.matrix.releases)}
    for record in sorted({*entries, *tested}):
        digests = {rule: sorted(found) for rule, found in sorted(tested[record].items())}
        yield record, {"observations": list(_lines(entries[record], order)), "tested": digests}


def _lines(entries: Mapping[_Entry, _Places], order: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    lines = []
    for (rule, side, probe, seen), places in entries.items():
        for releases in {frozenset(found) for found in places.values()}:
            platforms = sorted(name for name, found in places.items() if found == releases)
            lines.append((rule, side, probe, platforms, sorted(releases, key=order.__getitem__), seen))
    for rule, side, probe, platforms, listed, seen in sorted(lines, key=lambda line: (*line[:4], order[line[4][0]])):
        facts = {key: value for key, value in vars(seen).items() if value not in ("", None)}
        yield {"rule": rule, "side": side, "probe": probe, "platforms": platforms, "releases": listed, **facts}


def _text(body: Mapping[str, Any]) -> str:
    """One entry a line, so that a diff shows which ones moved."""
    parts = [f'"format_version": {EVIDENCE_VERSION}']
    for key, value in body.items():
        if isinstance(value, dict):
            brackets, lines = "{}", [json.dumps({name: item})[1:-1] for name, item in value.items()]
        else:
            brackets, lines = "[]", list(map(json.dumps, value))
        parts += [f'"{key}": {brackets[0]}\n  ' + ",\n  ".join(lines) + f"\n{brackets[1]}"] if lines else []
    return f"{{{', '.join(parts)}}}\n"
