# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.SiLU
summary: Swish, or a Sigmoid and a Mul that make up a module or a call of their own.
onnx: [Swish]
advice: &gate >-
  Write x * torch.sigmoid(x). It gives the same float graph, and Linger quantizes both steps; no retraining is needed.
alternative: iqMul/direct
results:
  - when: &followed >-
      ('quantized' in marks and 'in-place' not in marks) or ('function' not in marks and 'guessed' not in marks)
    linger: ">=3.0.9"
    becomes: QSwish
conditions:
  - id: platform
    platforms: [venus, arcs, mars]
    when: *followed
    linger: ">=3.0.9"
    says: Linger quantizes nn.SiLU and F.silu for venusa only.
    effect: The first forward pass stops with "QSwish only supports venusA platform".
    advice: *gate
    alternative: iqMul/direct
  - id: spelling
    when: "'guessed' in marks"
    severity: note
    says: >-
      Taken for nn.SiLU. A module of your own that computes x * torch.sigmoid(x) gives the same float graph, and
      deploys.
    advice: If it is such a module, export with dynamo=True, which records the difference.
sources:
  linger/initialize.py: ["1.1.1", "3.0.4"]
  linger/quant/ops/qtensor/qswish.py: ["3.0.9", "3.0.10", "3.1.0"]
