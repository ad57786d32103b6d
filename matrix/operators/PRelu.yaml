# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: PRelu
summary: A ReLU with a learned slope below zero.
origin: {torch: [nn.PReLU]}
inputs: [x, "slope?"]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
    slope: const float32[8, 1, 1]
claims:
  - id: refused
    path: definition-only
    says: The packer takes PRelu with one input only, and the device lists spell it Prelu.
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    refusal: Unary operator must have exactly one input
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/activations.py}
