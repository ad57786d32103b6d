"""Accounting for what the probes show, from the most to the least that can be said.

A recorded release that behaves alike explains most. Next comes a limit that has moved, then a message that was
reworded. What is left makes a stage unknown, for as few nodes as the probes allow.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from lnnkb.evidence.examine import Examiner, Measurement
from lnnkb.evidence.jobs import Job, Ledger
from lnnkb.evidence.measure import Bench
from lnnkb.evidence.survey.boundaries import BoundarySearch
from lnnkb.evidence.survey.overlay import GrowingOverlay
from lnnkb.evidence.verify import Verification
from lnnkb.records.identity import ProbeRef
from lnnkb.records.matrix import Matrix
from lnnkb.records.models.evidence import Observation
from lnnkb.records.models.operator import Claim, Condition
from lnnkb.records.observations import BREAKS, PASSES, contradiction
from lnnkb.records.terms import GRAPH, NO_RUNTIME, NODE, REPAIR, STAGES, ProbeSide, Stage

Runner = Callable[[str, Sequence[Job]], Verification]
"""Measures jobs, showing progress under a title."""
_STAGE_BROKEN = {outcome: stage for stage, outcome in BREAKS.items()}
_MOST_ROUNDS = 4


class Survey:
    def __init__(self, overlay: GrowingOverlay, bench: Bench, run: Runner, platforms: Sequence[str]) -> None:
        self.overlay, self.bench, self._run, self._platforms = overlay, bench, run, platforms
        self._results: dict[str, list[Measurement]] = defaultdict(list)
        """The latest, by operator."""

    def conduct(self) -> tuple[Ledger, Verification]:
        """Gives the finished overlay's ledger, and all its measurements."""
        self._measure("Probing", None)
        for step in (self._follow_operators, self._follow_rules, self._move_constants, self._move_limits):
            known = len(self.overlay.differences)
            step()
            if len(self.overlay.differences) > known:
                self._measure("Trying what was found", None if step == self._move_constants else self._troubled())
        for _ in range(_MOST_ROUNDS):
            if not self._give_up_on_the_rest():
                break
            self._measure("Trying what was found", self._troubled())
        self._doubt_memory()
        self._compile()
        return self.ledger, self._run(
            "Checking the overlay", self.ledger.select(self.overlay.name, (), self._platforms)
        )

    def _compile(self) -> None:
        self.matrix: Matrix = self.overlay.matrix()
        self.ledger = Ledger(self.matrix)
        self.bench.examiner = type(self.bench.examiner)(self.matrix)

    def _jobs(self, release: str, owners: Iterable[str] | None) -> list[Job]:
        chosen = set(self.matrix.operators if owners is None else owners)
        # How far a probe grows depends on the limits, so those probes wait until the overlay is finished.
        jobs = self.ledger.select(release, (), self._platforms)
        return [job for job in jobs if _owner(job) in chosen - {REPAIR} and not job.grows]

    def _measure(self, title: str, owners: list[str] | None) -> None:
        self._compile()
        fresh = _by(_owner, self._run(title, self._jobs(self.overlay.name, owners)).measurements)
        self._results |= {owner: fresh[owner] for owner in (self.matrix.operators if owners is None else owners)}

    def _troubled(self) -> list[str]:
        return [
            owner for owner, found in self._results.items() if any(one.disagreements or one.memory for one in found)
        ]

    def _disagreeing(self) -> list[Measurement]:
        return [one for found in self._results.values() for one in found if one.disagreements and one.observations]

    def _alternatives(self) -> list[str]:
        """The other releases, nearest first."""
        order, own = list(self.matrix.releases), self.matrix.releases[self.overlay.name]
        others = (name for name in order if name not in (own.version, own.like) and not self.matrix.releases[name].like)
        return sorted(others, key=lambda name: abs(order.index(name) - order.index(own.like or own.version)))

    def _follow_operators(self) -> None:
        best = {owner: _score(self._results[owner]) for owner in self._troubled()}
        chosen: dict[str, str] = {}
        for release in self._alternatives():
            owners = [owner for owner, score in best.items() if score != (0, 0, 0)]
            # A release with fewer rules must not win for that, so it has to foresee the present probes too.
            foreign = [
                replace(one.job, release=release, lifted=True)
                for owner in owners
                for one in self._results[owner]
                if one.observations and not _is_proof(one.job)
            ]
            found = self._compare(release, [*self._jobs(release, owners), *foreign])
            for owner, measurements in _by(_owner, found).items():
                if (score := _score(measurements)) < best[owner]:
                    best[owner], chosen[owner] = score, release
        for owner, release in chosen.items():
            self.overlay.follow(owner, release)

    def _follow_rules(self) -> None:
        wrong = (one for one in self._disagreeing() if one.contradictions or one.job.lifted)
        faulty = {one.job.rule.rule for one in wrong if isinstance(one.job.rule, Condition)}
        followed: set[str] = set()
        for release in self._alternatives():
            jobs = [job for job in self._jobs(release, None) if isinstance(job.rule, Condition)]
            rules = (faulty | self._misjudged(release, jobs)) - followed
            found = _by(_rule, self._compare(release, [job for job in jobs if job.rule.rule in rules]))
            for rule in sorted(rules):
                borne_out = all(_bears_out(one, in_any_words=rule in faulty) for one in found[rule])
                if borne_out if found[rule] else self._has_ended(rule, release):
                    self.overlay.follow(rule, release)
                    followed.add(rule)

    def _compare(self, release: str, jobs: list[Job]) -> list[Measurement]:
        return self._run(f"Comparing with {release}", jobs).measurements if jobs else []

    def _misjudged(self, release: str, jobs: list[Job]) -> set[str]:
        """The rules whose probes in another release show a difference that their present probes miss."""
        name = self.overlay.name
        others = (job for job in jobs if not job.lifted and job.stage == "pack" and name not in job.rule.releases)
        found = self._compare(release, [replace(job, release=name, lifted=True) for job in others])
        return {one.job.rule.rule for one in found if one.mistakes and one.observations}

    def _has_ended(self, rule: str, release: str) -> bool:
        """Whether a later release's packer lacks the rule, and its probes all pack here too."""
        order, base = list(self.matrix.releases), self.matrix.releases[self.overlay.name].like or self.overlay.name
        if order.index(release) < order.index(base) or any(release in it.releases for it in self.matrix.rules(rule)):
            return False
        own = [one for one in self._results[rule.partition("/")[0]] if one.job.rule.rule == rule]
        outcomes = {seen.outcome for one in own for seen in one.observations}
        return {one.job.stage for one in own} == {"pack"} and outcomes <= set(PASSES["pack"])

    def _move_constants(self) -> None:
        moved: dict[tuple[str, str], tuple[int, int]] = {}
        for job in (one.job for one in self._disagreeing() if _has_moved(one)):
            if found := BoundarySearch(self.bench, self.matrix, job).constant():
                moved.setdefault((job.platform, found[0]), found[1:])
        for (platform, name), (old, new) in moved.items():
            self.overlay.set_constant(platform, name, old, new)

    def _move_limits(self) -> None:
        still_absent = self._reworded_absences()
        for measured in (one for one in self._disagreeing() if one.contradictions):
            job, search = measured.job, BoundarySearch(self.bench, self.matrix, measured.job)
            if _is_absence(job) and job not in still_absent:
                # Its claim stays contradicted, which turns the operator from blocked to unknown.
                self.overlay.leave_open(job, f"it may have gained a kernel: {measured.observations[0]}")
            elif not _has_moved(measured):
                reasons = [
                    seen.reason
                    for ref, seen in zip(job.probes, measured.observations, strict=True)
                    if ref.side == "reject"
                ]
                pattern = "|".join(dict.fromkeys(map(_pattern, reasons)))
                self.overlay.change(job, "reworded", reasons[0][:120], refusal=pattern)
            elif job.rule.id == NO_RUNTIME:
                # Nothing runs there either way; only the stage at which a model stops has changed.
                (seen,) = measured.observations
                stage, refusal = ("pack", _pattern(seen.reason)) if seen.outcome == "refused" else ("run", "")
                self.overlay.change(job, "moved", f"it now stops at {stage}", stage=stage, refusal=refusal)
            elif isinstance(job.rule, Condition) and (limit := search.limit()):
                sides: dict[str, Any] = {"accept": limit.accept, "reject": limit.reject or job.rule.probes.reject}
                sides |= {} if limit.reject else {"only": "accept", "because": "No end of it was found."}
                beyond = {} if limit.reject else {"violation": "unknown"}
                self.overlay.change(job, "moved", limit.detail, **limit.fields, **beyond, says="", probes=sides)
                if job.stage == "pack" and not search.runs_right(limit.accept):
                    says = "Beyond the recorded limit your packer takes it, but it was not seen to run right."
                    self.overlay.doubt(job, "run", job.rule.test, says)

    def _reworded_absences(self) -> set[Job]:
        """The claims of no kernel whose probes are refused in other words, and surely for the same cause.

        So it is where several operators are refused alike, and are most of those that the claim covers, or where the
        words are a release's own for a missing operator. Any other refusal may come from a check of a new kernel.
        """
        claims = [one for found in self._results.values() for one in found if _is_absence(one.job) and one.observations]
        totals = Counter((one.job.rule.id, one.job.platform) for one in claims)
        alike: dict[tuple[str, str, str], list[Job]] = defaultdict(list)
        for one in (one for one in claims if not _has_moved(one)):
            words = one.observations[0].reason.replace(_owner(one.job), "")
            alike[one.job.rule.id, one.job.platform, words].append(one.job)
        known = {message for release in self.matrix.releases.values() for message in release.messages.values()}
        return {
            job
            for (claim, platform, words), jobs in alike.items()
            if len(jobs) > max(totals[claim, platform] / 2, 2) or any(re.search(message, words) for message in known)
            for job in jobs
        }

    def _give_up_on_the_rest(self) -> bool:
        """One round. Rules with a guard go first, since they may account for what a rule without one met."""
        left = [one for one in self._disagreeing() if isinstance(one.job.rule, Condition)]
        left = [one for one in left if not one.job.lifted or self._unforeseen(one)]
        narrow = [one for one in left if one.job.rule.when or not self._unforeseen(one)]
        specific = narrow or [one for one in left if _owner(one.job) not in (GRAPH, NODE)] or left
        for measured in specific:
            job, rule = measured.job, measured.job.rule
            assert isinstance(rule, Condition)
            for side, stage, seen in self._unforeseen(measured):
                self.overlay.doubt(job, stage, rule.test if side == "reject" else "False")
                self.overlay.change(job, "unexplained", f"a probe that should pass: {seen}")
            if job.lifted:
                continue
            if any(ref.side == "reject" and seen.outcome in PASSES[job.stage] for ref, seen in _pairs(measured)):
                self.overlay.change(job, "unexplained", "a probe that should break it does not", violation="unknown")
            self.overlay.stop_probing(job)
        return bool(specific)

    def _unforeseen(self, measured: Measurement) -> list[tuple[ProbeSide, Stage, Observation]]:
        """The probes that broke a stage of which lnnkb would still say nothing."""
        job, found = measured.job, []
        claims = {
            (one.job.rule.rule, one.job.platform) for one in self._disagreeing() if isinstance(one.job.rule, Claim)
        }
        examiner: Examiner = self.bench.examiner
        for ref, seen in _pairs(measured):
            if stage := _STAGE_BROKEN.get(seen.outcome):
                report = examiner.specimen(job, ref).predicted
                flagged = any(STAGES.index(finding.stage) <= STAGES.index(stage) for finding in report.findings)
                if not flagged and not any((node.claim, job.platform) in claims for node in report.nodes):
                    found.append((ref.side, stage, seen))
        return found

    def _doubt_memory(self) -> None:
        operators: dict[str, set[str]] = defaultdict(set)
        for owner, found in self._results.items():
            for measured in (one for one in found if one.memory and owner not in (GRAPH, NODE)):
                operators[measured.job.platform].add(owner)
        for platform, names in operators.items():
            self.overlay.doubt_memory(platform, sorted(names))


def _owner(job: Job) -> str:
    return job.rule.rule.partition("/")[0]


def _rule(job: Job) -> str:
    return job.rule.rule


def _is_absence(job: Job) -> bool:
    """Whether it probes the claim that the packer has no path for an operator."""
    rule = job.rule
    return isinstance(rule, Claim) and rule.path == "definition-only" and rule.id != NO_RUNTIME and job.stage == "pack"


def _is_proof(job: Job) -> bool:
    return not isinstance(job.rule, Claim | Condition)


def _by(key: Callable[[Job], str], measurements: Iterable[Measurement]) -> dict[str, list[Measurement]]:
    groups: dict[str, list[Measurement]] = defaultdict(list)
    for measured in measurements:
        groups[key(measured.job)].append(measured)
    return groups


def _pairs(measured: Measurement) -> list[tuple[ProbeRef, Observation]]:
    return list(zip(measured.job.probes, measured.observations, strict=False))


def _has_moved(measured: Measurement) -> bool:
    """Whether a probe came out otherwise, and not merely for a reason in other words."""
    stage = measured.job.stage
    return not measured.job.lifted and any(
        seen.outcome not in PASSES[stage] if ref.side == "accept" else seen.outcome != BREAKS[stage]
        for ref, seen in _pairs(measured)
    )


def _score(measurements: Sequence[Measurement]) -> tuple[int, int, int]:
    """Lower is better: probes that are misjudged, then memory figures, then wording."""
    wrong = {
        ref.id + one.job.platform
        for one in measurements
        if one.mistakes or _has_moved(one)
        for ref in one.job.probes[:1]
    }
    own = [one for one in measurements if not one.job.lifted]
    return len(wrong), sum(bool(one.memory) for one in own), sum(bool(one.contradictions) for one in own)


def _bears_out(measured: Measurement, *, in_any_words: bool) -> bool:
    job = measured.job
    if job.lifted:
        return all(seen.outcome in PASSES[job.stage] for seen in measured.observations)
    if in_any_words:
        return bool(measured.observations) and not _has_moved(measured)
    faults = (contradiction(job.rule, job.release, ref.side, seen) for ref, seen in _pairs(measured))
    return bool(measured.observations) and not any(faults)


def _pattern(reason: str) -> str:
    """The start of a message, with any number in place of its own."""
    return re.sub(r"\d+", r"\\d+", re.escape(re.sub(r"\d+$", "", reason[:80])).replace("\\ ", " "))
