# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: HardSigmoid
summary: A piecewise linear sigmoid; Hardswish is exported through it.
origin:
  torch: [nn.Hardsigmoid]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use torch.sigmoid for a gate, and ReLU in place of Hardswish; needs retraining.
    alternative: iqSigmoid/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
