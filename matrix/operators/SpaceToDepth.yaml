# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: SpaceToDepth
summary: Moves blocks of pixels into channels.
origin:
  torch: [nn.PixelUnshuffle]
attributes:
  blocksize: int
shape: space_to_depth
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Downsample with a convolution whose kernel equals its stride.
    alternative: Conv2dInt/direct
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
