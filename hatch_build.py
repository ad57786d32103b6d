"""Puts the compiled matrix into a wheel, so that an installed copy starts at once and needs no cache."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileMatrix(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":  # it reads the checkout's records, which change
            return
        sys.path.insert(0, self.root)
        from lnnkb.records.cache import shipped_form
        from lnnkb.records.location import SHIPPED

        self._scratch = tempfile.TemporaryDirectory()
        compiled = Path(self._scratch.name, SHIPPED.name)
        compiled.write_bytes(shipped_form())
        build_data["force_include"][str(compiled)] = "/".join(SHIPPED.parts[-3:])

    def finalize(self, version, build_data, artifact_path):
        if version != "editable":
            self._scratch.cleanup()
