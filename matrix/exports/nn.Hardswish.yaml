# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Hardswish
summary: No release quantizes it.
onnx: [HardSwish]
advice: Use nn.ReLU, which needs retraining; or x * torch.sigmoid(x), which is close enough to fine-tune.
alternative: Relu/direct
sources:
  linger/initialize.py: ["1.1.1", "3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
