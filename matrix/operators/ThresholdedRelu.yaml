# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ThresholdedRelu
summary: A ReLU with a threshold.
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
