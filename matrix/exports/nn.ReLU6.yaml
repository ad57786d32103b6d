# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.ReLU6
summary: Kept as Clip, as are clamp and hardtanh. Only the module keeps a tensor quantized.
onnx: [Clip]
when: "'guessed' not in marks"
results:
  - when: "'function' in marks"
    linger: ">=3.0.9"
    role: untracks
  - linger: ">=3.0.9"
    role: keeps
sources:
  linger/initialize.py: ["1.1.1", "3.0.4"]
  linger/quant/ops/qmodule/qrelu6.py: ["3.0.9", "3.0.10", "3.1.0"]
