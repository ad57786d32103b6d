# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: F.pad
summary: Kept as Pad, also from the padding modules.
onnx: [Pad]
results:
  - when: "'unfold' in marks"
    linger: ">=3.0.9"
    role: untracks
  - linger: ">=3.0.9"
    role: keeps
conditions:
  - id: unfold
    when: "'unfold' in marks"
    stage: pack
    says: PyTorch exports unfold with a Pad that names no mode.
    effect: The packer refuses that node.
    advice: Gather the windows with a convolution whose weights are 0 and 1.
  - id: mode
    when: "'no-mode' in marks and 'quantized' in marks"
    linger: ">=3"
    says: F.pad must be given its mode.
    effect: The first forward pass stops with a TypeError.
    advice: Write F.pad(x, pad, "constant").
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
