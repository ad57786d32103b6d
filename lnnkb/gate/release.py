"""One release from the repair to the simulator. A result of mixed releases would hold for none of them."""

import os
from dataclasses import replace

from lnnkb.checking import platform_for
from lnnkb.engine.settings import TOOLCHAIN_SETTING, Settings
from lnnkb.errors import UsageError
from lnnkb.gate.tools import Tools
from lnnkb.graph.model import Graph
from lnnkb.installed import InstalledPacker
from lnnkb.records.matrix import version_key
from lnnkb.toolchain.identity import check_simulators, simulator_identity


def with_one_release(graph: Graph, settings: Settings, tools: Tools) -> Settings:
    """The settings of the release that will run. Raises UsageError if the model, packer and simulator differ in it."""
    if not tools.packer:
        return settings.for_model(graph)
    matrix, packer = settings.matrix, tools.identity or InstalledPacker("PATH", None)
    wanted = (settings.toolchain or graph.repaired_for).strip().lstrip("vV")
    if wanted and not matrix.may_be_packer_of(wanted, packer.digest, packer.stated):
        cause, remedy = f"Thinker {wanted} was asked for", f"ask for {tools.version}"
        if not settings.toolchain:
            cause = f"the model was repaired for Thinker {wanted}"
            remedy = f"repair the original again with `lnnkb fix --toolchain {tools.version}`"
        raise UsageError(
            f"{cause}, but the packer is {tools.version}. {matrix.firmware_advice} "
            f"Install {wanted} with `lnnkb toolchain install CHECKOUT`, or {remedy}"
        )
    platform = platform_for(graph, settings)
    own = {name: simulator for name, simulator in tools.simulators.items() if name == platform}
    check_simulators(matrix, wanted or None, packer.digest, packer.stated, own)
    # A fork of the model's release may have records of its own, which then answer.
    is_fork = wanted and tools.version and not settings.toolchain and version_key(wanted) == version_key(tools.version)
    release = wanted if wanted and not is_fork else tools.version
    return replace(settings, toolchain=release, packer=packer, repaired_for=graph.repaired_for)


def release_warnings(settings: Settings, tools: Tools, platform: str) -> list[str]:
    """What could not be told of the programs that ran, or speaks against taking them for the release."""
    warnings = settings.toolchain_warnings() if tools.packer else []
    usual = os.environ.get(TOOLCHAIN_SETTING)
    if usual and tools.version and version_key(usual) != version_key(settings.asked_release):
        warnings.append(f"Warning: {TOOLCHAIN_SETTING} names {usual}, but the packer that ran is {tools.version}.")
    if tools.packer and platform in tools.simulators and not simulator_identity(tools.simulators[platform].folder)[0]:
        warnings.append("Warning: The simulator's release cannot be told. It must be the packer's.")
    return warnings
