import pytest

torch = pytest.importorskip("torch")
torch.manual_seed(0)  # for the layers among a test's parameters, which are built on import


@pytest.fixture(autouse=True)
def seeded():
    torch.set_num_threads(1)
    torch.manual_seed(0)


@pytest.fixture
def module():
    """Builds a module from a function of itself and its inputs, and from its layers."""

    def build(forward, **layers):
        made = type("Network", (torch.nn.Module,), {"forward": forward})()
        for name, layer in layers.items():
            setattr(made, name, layer)
        return made

    return build


@pytest.fixture
def assert_same():
    def compare(one, other, *inputs):
        with torch.no_grad():
            wanted, found = (model.eval()(*(x.clone() for x in inputs)) for model in (one, other))
        torch.testing.assert_close(found, wanted, rtol=1e-4, atol=1e-5)

    return compare
