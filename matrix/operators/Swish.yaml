# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Swish
summary: x times its logistic function.
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use ReLU; needs retraining.
    alternative: Relu/direct
    cases:
      - thinker: ==3.0.9
        says: The packer takes it for Linger's QSwish, and misses that one's attributes.
        effect: It stops with "only supports venusA platform".
        refusal: only supports venusA|for QuantType
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
