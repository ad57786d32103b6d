"""Export a network with random weights, to check it before any training. Needs PyTorch and Linger 3."""

import linger
import torch
from torch import nn

model = nn.Sequential(
    nn.Conv2d(1, 8, 3, stride=2, padding=1),
    nn.BatchNorm2d(8),
    nn.ReLU(),
    nn.Flatten(),
    nn.Linear(8 * 25 * 5, 12),
)
example = torch.randn(1, 1, 49, 10)

linger.QUANT_CONFIGS.platform = linger.PlatForm.arcs  # or venus, venusA
linger.trace_layers(model, example)  # fuses each convolution with its batch norm
model = linger.init(model)

model.train()
for _ in range(10):  # forward passes set the scales
    model(torch.randn_like(example))

model.eval()
with torch.no_grad():
    linger.onnx.export(model, example, "model.onnx", opset_version=12, input_names=["input"], output_names=["output"])
