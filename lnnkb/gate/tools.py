"""Which of the vendor's programs this computer has."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lnnkb.errors import ToolchainError
from lnnkb.installed import InstalledPacker, installed_packer
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain import validator
from lnnkb.toolchain.environment import find_packer_python
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.programs import PackerProgram, command_for, python_behind
from lnnkb.toolchain.simulator import Simulator, find_simulators

_DEFAULT_SECONDS = 300.0
_LIBRARIES = ("onnx", "numpy", "protobuf", "sympy", "linger", "torch")
_REMEDY = "run `lnnkb toolchain install`, or name its Python with --python"


@dataclass
class Tools:
    packer: Packer | PackerProgram | None = None
    without_packer: str = f"tpacker: {_REMEDY}, or put it on PATH"
    """What is missing if there is none."""
    python: Path | None = None
    """The packer's, if it is known."""
    identity: InstalledPacker | None = None
    version: str | None = None
    """The packer's release."""
    simulators: dict[str, Simulator] = field(default_factory=dict)
    validator: Path | None = None
    """A Python that may have tvalidator and Linger."""
    timeout: float | None = None
    """For each program. By default the simulator's depends on the model's size."""

    @property
    def seconds(self) -> float:
        return self.timeout or _DEFAULT_SECONDS

    def packer_libraries(self) -> dict[str, str]:
        """The packer's Python and the versions of what it depends on most, read from its environment's folders."""
        found = {}
        for folder in self.python.parent.parent.glob("lib/python*/site-packages") if self.python else ():
            found["python"] = folder.parent.name.removeprefix("python")
            installed = (it.stem.partition("-") for it in sorted(folder.glob("*.dist-info")))
            found |= {name: version for name, _, version in installed if name in _LIBRARIES}
        return found


@contextmanager
def open_tools(
    matrix: Matrix,
    python: Path | None = None,
    simulators: Iterable[str] = (),
    validator_python: Path | None = None,
    timeout: float | None = None,
) -> Iterator[Tools]:
    """What was named must work; what was only looked for may be absent."""
    tools = Tools(simulators=find_simulators(simulators), timeout=timeout)
    with ExitStack() as stack:
        chosen = find_packer_python(matrix, python)
        if found := chosen or python_behind("tpacker"):
            try:
                packer = stack.enter_context(Packer(found))
                tools.packer, tools.python = packer, found
                tools.identity = InstalledPacker(str(found), packer.version, packer.digest)
            except ToolchainError as error:
                if chosen:
                    raise
                tools.without_packer = f"a tpacker that starts ({error}): {_REMEDY}"
        elif command := command_for("tpacker", None):
            tools.packer, tools.identity = PackerProgram(command), installed_packer()
        if tools.identity:
            tools.version = matrix.release_of_packer(tools.identity.digest, tools.identity.stated)
        if named := validator_python or os.environ.get(validator.SETTING):
            if not (executable := shutil.which(named)):
                raise ToolchainError(f"cannot start {named}, which was named as tvalidator's Python")
            tools.validator = Path(executable).absolute()
        else:
            tools.validator = python_behind("tvalidator") or tools.python
        yield tools
