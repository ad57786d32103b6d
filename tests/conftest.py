import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from lnnkb.cli.main import cli
from lnnkb.records.matrix import Matrix
from lnnkb.toolchain.environment import find_packer_python
from lnnkb.toolchain.packer import Packer
from lnnkb.toolchain.simulator import find_simulators

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LNNKB_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def data():
    """Real Linger exports of small networks with random weights."""
    return Path(__file__).parent / "data"


@pytest.fixture(scope="session")
def matrix(private_cache):
    return Matrix()


@pytest.fixture
def matrix_copy(matrix, tmp_path):
    """The folder of a whole matrix that the test may edit."""
    return Path(shutil.copytree(matrix.roots[0], tmp_path / "matrix"))


@pytest.fixture(scope="session")
def packer(matrix):
    python = find_packer_python(matrix)
    if python is None:
        pytest.skip("the packer is not installed; run `lnnkb toolchain install`")
    with Packer(python) as running:
        yield running


@pytest.fixture(scope="session")
def simulator():
    """The arcs simulator, where LNNKB_SIMULATORS names one."""
    return find_simulators().get("arcs") or pytest.skip("LNNKB_SIMULATORS names no arcs simulator")


@pytest.fixture
def run():
    """The command line, in this process. An exception that escapes it fails the test."""
    return lambda *arguments: CliRunner().invoke(cli, [str(it) for it in arguments], catch_exceptions=False)
