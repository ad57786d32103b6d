# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: InstanceNormalization
summary: Normalises each channel of each sample.
origin:
  torch: [nn.InstanceNorm2d]
inputs: [x, others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use BatchNorm, fused into the convolution before it; needs retraining.
    alternative: Conv2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
