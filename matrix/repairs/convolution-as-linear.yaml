# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: convolution-as-linear
summary: Runs a convolution with many channels on a small map as a linear layer, with one row for each position.
grade: exact
cost: Two transposes, and a copy of each pixel for every tap that reads it.
removes: [Conv2dInt/layout, Conv2dInt/band]
order: 47
function: convolution_as_linear
constants:
  most_elements: 262144
platforms: [arcs]
thinker: "!=3.0.6"
probes:
  - id: pointwise
    probe:
      op: Conv2dInt
      C: =limits.band_bytes // 8 + 64
      M: 4
      H: 2
      W: 2
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 8192
  - id: padded
    probe: {op: Conv2dInt, C: =limits.band_bytes // 16, M: 4, H: 2, W: 2, scale_w: 8192}
