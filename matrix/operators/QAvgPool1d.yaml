# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: QAvgPool1d
summary: Linger's export of a 1-D average pool.
origin:
  torch: [nn.AvgPool1d]
quantized: true
outputs:
  y: {scale: scale_o}
attributes:
  kernel_shape: ints
  strides: ints
  pads: ints
shape: pool
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Use AvgPool2d on a map of height 1; no retraining is needed.
    alternative: AvgPool2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
