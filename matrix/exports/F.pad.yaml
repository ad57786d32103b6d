# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: F.pad
summary: Kept as Pad, also from the padding modules.
onnx: [Pad]
conditions:
  - id: mode
    when: "'no-mode' in marks and 'quantized' in marks"
    linger: ">=3"
    says: F.pad must be given its mode.
    effect: The first forward pass stops with a TypeError.
    advice: Write F.pad(x, pad, "constant").
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.1.0"]
