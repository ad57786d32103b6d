"""Keeping each observation as it is made, so that an interrupted measurement goes on where it stopped."""

from __future__ import annotations

import contextlib
import hashlib
import json
import threading
from collections.abc import Mapping
from pathlib import Path

from lnnkb.evidence.examine import Examiner, Specimen
from lnnkb.evidence.measure import Bench
from lnnkb.records.identity import digest
from lnnkb.records.models.evidence import Observation
from lnnkb.records.terms import Stage
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.simulator import Simulator
from lnnkb.version import __version__

JOURNAL = ".observations"
_FORMAT_VERSION = 1


class JournalBench(Bench):
    """An entry counts only for the same model, options and tools."""

    def __init__(
        self, examiner: Examiner, packer: Packer, simulators: Mapping[str, Simulator], timeout: float, folder: Path
    ) -> None:
        super().__init__(examiner, packer, simulators, timeout)
        self._tools = {tool.platform: tool.digest for tool in self.identities("")}
        self._path, self._lock = folder / JOURNAL, threading.Lock()
        self._entries: dict[str, Observation] = {}
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        for line in self._path.read_bytes().splitlines():
            with contextlib.suppress(ValueError, TypeError, KeyError):  # a line that an interruption cut short
                entry = json.loads(line)
                if entry["format_version"] == _FORMAT_VERSION:
                    self._entries[entry["run"]] = Observation(**entry["seen"])
        self.resumed = len(self._entries)

    def run(self, specimen: Specimen, platform: str, stage: Stage, timeout: float) -> Observation:
        content = hashlib.sha256(specimen.model.SerializeToString()).hexdigest()
        tools = [self._tools[""], stage != "pack" and (self._tools[platform], __version__)]
        key = digest([content, specimen.options.arguments(), platform, tools])
        if key not in self._entries:
            seen = self._entries[key] = super().run(specimen, platform, stage, timeout)
            with self._lock, self._path.open("a", encoding="utf-8") as file:
                file.write("\n" + json.dumps({"format_version": _FORMAT_VERSION, "run": key, "seen": vars(seen)}))
        return self._entries[key]
