import io

import numpy as np
import onnx
import pytest
import torch
from torch import nn

from lnnkb.graph.reader import read_graph
from lnnkb.reference.stacked import StackedGraph

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize(
    ("layer", "shape"),
    [
        (
            nn.Sequential(nn.BatchNorm2d(4), nn.Conv2d(4, 6, 3, 2, 1, groups=2), nn.ConvTranspose2d(6, 2, 2, 2)),
            (4, 6, 6),
        ),
        (nn.Sequential(nn.Flatten(), nn.Linear(12, 5), nn.LayerNorm(5)), (3, 4)),
        (nn.GRU(4, 5, batch_first=True, bidirectional=True), (3, 4)),
        (nn.LSTM(4, 5, 2, batch_first=True), (3, 4)),
    ],
)
def test_a_float_model_gives_what_pytorch_does(layer, shape):
    x, file = torch.randn(3, 1, *shape), io.BytesIO()
    layer(x[:, 0] * 2 + 1)  # moves a batch norm's statistics
    older = {"dynamo": False} if "dynamo" in torch.onnx.export.__code__.co_varnames else {}
    torch.onnx.export(layer.eval(), (x[0],), file, input_names=["x"], opset_version=17, **older)
    graph = read_graph(onnx.load_from_string(file.getvalue()))
    wanted = layer(x[:, 0])
    found = StackedGraph(graph).run({"x": x.numpy()})[graph.outputs[0]].real
    np.testing.assert_allclose(found[:, 0], (wanted[0] if isinstance(wanted, tuple) else wanted).detach(), atol=1e-5)
