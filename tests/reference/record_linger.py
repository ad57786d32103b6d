"""Records linger/*.npz: exports of small networks, with what Linger's own forward pass gave.

Run it with the Python that has Linger 3.0.9: `python tests/reference/record_linger.py`.
"""

import tempfile
from pathlib import Path

import linger
import numpy as np
import torch
from torch import nn

PLATFORMS = {"venus": "venus", "mars": "mars", "arcs": "arcs", "venusa": "venusA"}
MAP, SEQUENCE, STATE = (1, 4, 8, 8), (1, 12, 8), (1, 1, 8)
CHAINED_CALLS = 20


class Net(nn.Module):
    """`function(*layers, *inputs)`, since Linger quantizes only within a container."""

    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)
        for parameter in self.parameters():
            parameter.data = 2 * parameter.data + 0.2 * torch.randn_like(parameter) * (parameter.dim() == 1)

    def forward(self, *inputs):
        return self.function(*self.layers, *inputs)


def alone(layer):
    return Net(lambda layer, x: layer(x), layer)


def between(function, *layers):
    return Net(
        lambda a, b, *rest: b(function(*rest[:-1], a(rest[-1]))), nn.Conv2d(4, 4, 1), nn.Conv2d(4, 4, 1), *layers
    )


def on_steps(function):
    """Linger quantizes a function only where its input is quantized, which a pool of one element does."""
    return Net(lambda pool, x: function(pool(x)), nn.AvgPool2d(1))


def ahead_of_linear(layer, features=8):
    return Net(lambda layer, head, x: head(layer(x)[0]), layer, nn.Linear(features, 8))


def lstm_with_state(layer, x, hidden, cell):
    sequence, state = layer(x, (hidden, cell))
    return sequence, *state


def keyword_spotter(first, near, far, head, x, past, earlier):
    x = torch.cat([past, torch.relu(first(x))], 2)
    y = torch.cat([earlier, torch.relu(near(x))], 2)
    return head(torch.relu(far(y))), x[:, :, -2:], y[:, :, -4:]


def noise_suppressor(first, xr, xz, xn, hr, hz, hn, head, x, hidden):
    x = torch.relu(first(x))
    reset, keep = torch.sigmoid(xr(x) + hr(hidden)), torch.sigmoid(xz(x) + hz(hidden))
    new = torch.tanh(xn(x) + reset * hn(hidden))
    hidden = new + keep * (new * -1.0 + hidden)
    return torch.sigmoid(head(hidden)), hidden


CURVES = {
    "sigmoid": lambda: on_steps(torch.sigmoid),
    "tanh": lambda: on_steps(torch.tanh),
    "silu": lambda: alone(nn.SiLU()),
    "gelu": lambda: alone(nn.GELU()),
}
LAYERS = {
    "glu": (lambda: alone(nn.GLU()), (1, 16, 32)),
    "softmax": (lambda: alone(nn.Softmax(-1)), (40, 10)),
    "long-softmax": (lambda: alone(nn.Softmax(-1)), (1, 600)),
    "layer-norm": (lambda: alone(nn.LayerNorm(24)), (1, 24, 24)),
    "lstm": (lambda: ahead_of_linear(nn.LSTM(8, 8, batch_first=True)), SEQUENCE),
    "two-way-lstm": (lambda: ahead_of_linear(nn.LSTM(8, 8, batch_first=True, bidirectional=True), 16), SEQUENCE),
    "lstm-with-state": (lambda: Net(lstm_with_state, nn.LSTM(8, 8, batch_first=True)), SEQUENCE, STATE, STATE),
    "gru": (lambda: ahead_of_linear(nn.GRU(8, 8, batch_first=True)), SEQUENCE),
    "gru-with-state": (lambda: Net(lambda gru, x, h: gru(x, h), nn.GRU(8, 8, batch_first=True)), SEQUENCE, STATE),
    "global-average": (lambda: alone(nn.AdaptiveAvgPool2d(1)), (1, 64, 2, 5)),
    "average": (lambda: alone(nn.AvgPool2d((2, 3), 1)), MAP),
    "average-without-padding": (lambda: alone(nn.AvgPool2d(3, 2, 1, count_include_pad=False)), MAP),
}
ON_ONE_PLATFORM = {
    "leaky-relu": (lambda: between(lambda layer, x: layer(x), nn.LeakyReLU(0.1)), MAP),
    "hard-sigmoid": (lambda: between(lambda layer, x: layer(x), nn.Hardsigmoid()), MAP),
    "hard-swish": (lambda: between(lambda layer, x: layer(x), nn.Hardswish()), MAP),
    "clamp": (lambda: between(lambda x: x.clamp(-0.7, 0.9)), MAP),
    "mean": (lambda: between(lambda x: x.mean((2, 3), keepdim=True)), (1, 4, 2, 3)),
    "gated-by-sigmoid": (lambda: between(lambda x: x * torch.sigmoid(x)), MAP),
    "silu-between-layers": (lambda: between(lambda layer, x: layer(x), nn.SiLU()), MAP),
}
# Over few features, the rounding of the epsilon decides a step in some rows.
SHORT_NORM = lambda: alone(nn.LayerNorm(8)), [(1, 1500, 8)], 1
STREAMS = {
    "keyword-spotter": (
        lambda: Net(keyword_spotter, *(nn.Conv1d(16, 16, side) for side in (1, 3, 5, 1))),
        *((1, 16, frames) for frames in (8, 2, 4)),
    ),
    "noise-suppressor": (lambda: Net(noise_suppressor, *(nn.Linear(16, 16) for _ in range(8))), (1, 16), (1, 16)),
}


def calibrated(model, inputs, bits=8):
    linger.QUANT_CONFIGS.quant_info.activate_bits = bits
    model = linger.init(model).train()
    for _ in range(2):
        model(*inputs)
    for layer in model.modules():
        if type(layer).__name__ == "QGRU":  # its export asks for a quantizer that only an LSTM has
            layer.cell_quantizer = layer.hidden_quantizer
    return model.eval()


def plain(results):
    return [torch.from_numpy(y.detach().numpy().copy()) for y in (results if isinstance(results, tuple) else [results])]


def record(model, inputs):
    outputs = plain(model(*inputs))
    names = [f"x{index}" for index in range(len(inputs))], [f"y{index}" for index in range(len(outputs))]
    with tempfile.TemporaryDirectory() as folder, torch.no_grad():
        path = Path(folder, "model.onnx")
        linger.onnx.export(
            model, tuple(inputs), str(path), opset_version=12, input_names=names[0], output_names=names[1]
        )
        arrays = {"model": np.frombuffer(path.read_bytes(), np.uint8)}
    return arrays | {
        name: tensor.numpy() for name, tensor in zip([*names[0], *names[1]], (*inputs, *outputs), strict=True)
    }


def curve(build, bits, scale, stride):
    """Every `stride`th input that there is."""
    x = torch.arange(-(2 ** (bits - 1)), 2 ** (bits - 1), stride).reshape(1, 1, 1, -1) / scale
    return record(calibrated(build(), [x], bits), [x])


def layer(build, shapes, loudness):
    def draw():
        return [torch.randn(shape) * (0.25 if index else loudness) for index, shape in enumerate(shapes)]

    return record(calibrated(build(), draw()), draw())


def stream(build, shapes):
    """`x0` and `y0` hold each call of a chain that starts from zeros."""
    model = calibrated(build(), [torch.randn(shape) * (0.25 if index else 1) for index, shape in enumerate(shapes)])
    chunks, state = torch.randn(CHAINED_CALLS, *shapes[0]), [torch.zeros(shape) for shape in shapes[1:]]
    arrays, results = record(model, [chunks[0], *state]), []
    for chunk in chunks:
        result, *state = plain(model(chunk, *state))
        results.append(result.numpy())
    return {"model": arrays["model"], "x0": chunks.numpy(), "y0": np.array(results)}


def cases(platform, stride=61):
    for name, build in CURVES.items():
        if platform == "venusa" or name in ("sigmoid", "tanh"):
            yield from ((f"{name}@{scale}", curve(build, 8, scale, 1)) for scale in (8, 32, 128))
            yield f"{name}@2048", curve(build, 16, 2048, stride)
    for name, (build, *shapes) in (LAYERS | ON_ONE_PLATFORM if platform == "venusa" else LAYERS).items():
        yield from ((f"{name}@{loudness}", layer(build, shapes, loudness)) for loudness in (0.05, 2))
    if platform == "arcs":
        yield from ((f"stream@{name}", stream(build, shapes)) for name, (build, *shapes) in STREAMS.items())
        yield "short-layer-norm", layer(*SHORT_NORM)
        # Linger sets it to 1e-5.
        yield "own-eps", layer(lambda: alone(nn.LayerNorm(8, eps=1e-3)), [(1, 64, 8)], 0.2)


if __name__ == "__main__":
    for platform, spelling in PLATFORMS.items():
        torch.manual_seed(0)
        linger.QUANT_CONFIGS.platform = linger.PlatForm[spelling]
        arrays = {f"{case}/{key}": array for case, recorded in cases(platform) for key, array in recorded.items()}
        np.savez_compressed(Path(__file__).with_name("linger") / f"{platform}.npz", **arrays)
