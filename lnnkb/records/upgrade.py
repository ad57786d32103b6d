"""Reading the older formats of records. Nothing else in lnnkb knows them.

Format 2 wrote a formula as a list of cases of which the first counted, and had no `channel_count_after`. Format 1 also
listed Thinker's releases in toolchains.yaml. Its evidence held a verdict for each rule under a hash of the rule, where
today's holds an observation for each probe.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Literal, get_args

from lnnkb.records.expression.syntax import operands
from lnnkb.records.identity import Identities, digest, example_digest
from lnnkb.records.kinds import kind_of
from lnnkb.records.location import data_folder
from lnnkb.records.models.evidence import Evidence, EvidenceLine
from lnnkb.records.models.operator import Claim, Condition, Rule
from lnnkb.records.observations import CUT_SHORT
from lnnkb.records.part import Part
from lnnkb.records.specs import probe_operators
from lnnkb.records.terms import EVIDENCE_VERSION, FORMAT_VERSION, REPAIR, ProbeOutcome
from lnnkb.records.yaml_data import parse_yaml

_HOLD_FORMULAS = ("let", "plans", "outputs", "folds", "memory", "operators", "limits")

_RENAMED = ("3.0.14", "3.1.0")
_OF_PYTORCH = ("names", "parameters", "function", "constants", "same_as", "marks", "keywords")


class StoredVerdict(Part):
    rule: str
    platform: str
    hash: str
    level: Literal["contradicted", "packed", "ran", "matched"]
    accept: str | None = None
    reject: str | None = None


class StoredVerdicts(Part):
    format_version: Literal[1]
    thinker: str
    record: str
    results: list[StoredVerdict]


def _version(data: Any) -> int | None:
    return version if isinstance(data, dict) and type(version := data.get("format_version")) is int else None


def has_format_1(data: Any) -> bool:
    return _version(data) == 1


def holds_verdicts(file: str, data: Any) -> bool:
    return kind_of(file) == "evidence" and has_format_1(data)


def upgraded_record(file: str, data: Any) -> Any:
    """A record's data in today's format, less what `listed_releases` gives."""
    if (kind := kind_of(file)) in ("evidence", "trials") or _version(data) not in range(1, FORMAT_VERSION):
        return data
    result = {**_with_one_table(file, data), "format_version": FORMAT_VERSION}
    if kind == "toolchains" and has_format_1(data) and (listed := _listed(data)):
        del result["thinker"]
        result["since"] = listed[0].get("version")
    if kind in ("operators", "runtime", "rules", "rewrites", "platforms"):
        result |= {key: _with_histories(data[key]) for key in _HOLD_FORMULAS if key in data}
        result |= {key: _with_channel_counts(data[key]) for key in ("conditions",) if key in data}
    return result


def _with_histories(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_histories(item) for key, item in value.items()}
    if not isinstance(value, list) or not all(isinstance(case, dict) for case in value):
        return value
    default = value[-1] if value and value[-1].keys() == {"value"} else {}
    cases = (value[:-1] if default else value)[::-1]
    return {**default, "cases": cases} if cases else default


def _with_channel_counts(value: Any) -> Any:
    if not isinstance(value, dict):
        return list(map(_with_channel_counts, value)) if isinstance(value, list) else value
    words = re.search("fewer (?:input )?channels", str(value.get("advice")))
    result = {key: _with_channel_counts(item) if key == "cases" else item for key, item in value.items()}
    return {**result, "channel_count_after": words[0]} if words else result


def renamed_in_overlay(file: str, data: dict[str, Any]) -> dict[str, Any]:
    """An overlay's release of format 2 takes the bundled records of commit 8bb3381 by their former name."""
    if kind_of(file) != "releases" or data.get("format_version") not in (1, 2):
        return data
    former, present = _RENAMED
    renamed = dict(data)
    if (data.get("like") or data.get("version")) == former:
        renamed["like"] = present
    if isinstance(followed := data.get("as_in"), dict):
        renamed["as_in"] = {subject: present if other == former else other for subject, other in followed.items()}
    return renamed


def _with_one_table(file: str, data: dict[str, Any]) -> dict[str, Any]:
    """Layers once had `instead`, and no word on what `lnnkb.torch` reads from them now, which is taken from today's."""
    if file == "exports/nn.AvgPool2d.yaml":
        finer = {"usual_scales": True}
        return {
            **data,
            "results": [{**row, **finer} if "attributes" in row else row for row in data.get("results", ())],
        }
    if kind_of(file) == "adaptations" and (calls := data.get("constants", {}).get("calls")):
        return {"replaces": [{"of": [f"F.{name}" for name in calls]}], **data}
    if kind_of(file) != "layers" or not isinstance(data.get("layers"), list):
        return data
    today = parse_yaml(path.read_text("utf-8")) if (path := data_folder("matrix") / file).is_file() else {}
    layers = {layer["names"][0]: layer for layer in today.get("layers", ())}
    for old in data["layers"]:
        known = layers.get(name := next(iter(old.get("names") or [""])), {})
        own = {key: value for key, value in old.items() if key != "instead" and (not known or key not in _OF_PYTORCH)}
        layers[name] = {**known, **own}
    return {"others": today.get("others", []), **data, "layers": list(layers.values())}


def listed_replacements(matrix: Mapping[str, Any]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """The `instead` lists of outdated layers as adaptations: the file that holds each, its path today, and its data."""
    for file, data in matrix.items():
        is_outdated = kind_of(file) == "layers" and _version(data) == 2
        for keeps, grade in ((True, "exact"), (False, "substitution")) if is_outdated else ():
            rows = [
                {"of": layer.get("names"), "by": row.get("call"), "when": row.get("keeps_if", "")}
                for layer in data.get("layers", ())
                for row in layer.get("instead", ())
                if row.get("keeps", False) == keeps
            ]
            record = {"adaptation": (name := f"{data.get('family')}-{grade}"), "grade": grade, "replaces": rows}
            summary = f"What {file} offers instead."
            if rows:
                yield file, f"adaptations/{name}.yaml", {"format_version": FORMAT_VERSION, **record, "summary": summary}


def listed_releases(matrix: Mapping[str, Any]) -> dict[str, Any]:
    """The records of the releases in an outdated toolchains.yaml, by the paths that they would have today."""
    toolchains = matrix.get("toolchains.yaml")
    operators = sum(kind_of(file) == "operators" for file in matrix)
    measured = Counter(str(data.get("thinker")) for file, data in matrix.items() if holds_verdicts(file, data))
    return {
        f"releases/{entry.get('version')}.yaml": {
            "format_version": FORMAT_VERSION,
            "status": "measured" if measured[str(entry.get("version"))] > operators / 2 else "read",
            **entry,
        }
        for entry in (_listed(toolchains) if has_format_1(toolchains) else ())
    }


def _listed(toolchains: Any) -> list[dict[str, Any]]:
    entries = toolchains.get("thinker")
    return entries if isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries) else []


def upgraded_evidence(files: Mapping[str, StoredVerdicts], identities: Identities) -> Iterator[Evidence]:
    """A verdict whose hash still fits its rule gives that rule's probes their observations. Any other stays stale."""
    rules: dict[str, list[Rule]] = {}
    for rule in (
        *(rule for operator in identities.operators.values() for rule in operator.rules),
        *(trial for repair in identities.repairs.values() for trial in repair.trials),
    ):
        rules.setdefault(rule.rule, []).append(rule)
    for file, stored in files.items():
        evidence, release = Evidence(format_version=EVIDENCE_VERSION, file=file), stored.thinker
        for verdict in stored.results:
            platform, agreed = verdict.platform, verdict.level != "contradicted"
            in_scope = (rule for rule in rules.get(verdict.rule, ()) if rule.is_probed_on(release, platform))
            fitting = next(
                (rule for rule in in_scope if _hash(rule, release, platform, identities) == verdict.hash), None
            )
            probes = identities.probes(fitting, release, platform) if fitting else []
            for side, text in (("accept", verdict.accept), ("reject", verdict.reject)):
                outcome, _, reason = (text or "").partition(": ")
                if outcome not in get_args(ProbeOutcome):
                    continue
                if fitting and agreed and side == "reject" and not re.search(fitting.refusal, reason):
                    reason += CUT_SHORT
                probe = next((ref.id for ref in probes if ref.side == side), f"{verdict.hash}-{side}")
                seen: dict[str, Any] = {"side": side, "probe": probe, "outcome": outcome, "reason": reason}
                line = EvidenceLine(rule=verdict.rule, platforms=[platform], releases=[release], **seen)
                evidence.observations.append(line)
            if fitting and agreed:
                evidence.tested.setdefault(verdict.rule, []).append(identities.test(fitting, release, platform, probes))
        yield evidence


def _hash(rule: Rule, release: str, platform: str, identities: Identities) -> str:
    """As format 1 computed it."""
    operators, (owner, name, *_) = identities.operators, rule.rule.split("/")

    def examples(names: list[str]) -> list[str | None]:
        return [example_digest(operators[name]) if name in operators else None for name in names]

    accept, reject = rule.probes.accept, rule.probes.reject
    if owner == REPAIR:
        repair, built = identities.repairs[name], examples(list(probe_operators(reject or {}, "")))
        return digest([repair.function, repair.grade, repair.constants, rule.stage, reject, built])
    test = rule.test if isinstance(rule, Condition) else rule.path if isinstance(rule, Claim) else ""
    built_from = sorted({name for it in (accept, reject) if it is not None for name in probe_operators(it, owner)})
    written = digest([rule.stage, rule.when, test, rule.refusal, accept, reject, examples(built_from)])
    variants = [variant for name in built_from if name in operators for variant in operators[name].example.variants]
    return digest(
        [written, _definitions(rule, release, platform, identities)]
        + [variant.probe for variant in variants if platform in variant.platforms and release in variant.releases]
    )


def _definitions(rule: Rule, release: str, platform: str, identities: Identities) -> dict[str, Any]:
    found: dict[str, Any] = {}
    chip, lets = identities.platforms[platform], identities.operators[rule.rule.partition("/")[0]].let
    pending = [rule.when, rule.test if isinstance(rule, Condition) else ""]
    while pending:
        for name in operands(text) if (text := pending.pop()) else ():
            space, _, key = name.partition(".")
            if space == "target":
                found[name] = getattr(chip, key, None)
            formula = chip.limits[key].value if space == "limits" and key in chip.limits else lets.get(name)
            if formula is not None and name not in found:
                cases = [case for case in formula if platform in case.platforms and release in case.releases]
                found[name] = [" ".join(part.split()) for case in cases for part in (case.when, case.value)]
                pending += found[name]
    return found
