# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: slice-channels
summary: Runs a grouped or depthwise layer on each half of its channels apart.
grade: exact
removes: [Conv2dInt/depthwise-weights, Conv2dInt/layout, Conv2dInt/band, Conv2dInt/equal-bands, Split/parts]
order: 45
function: slice_channels
probes:
  - {id: many-groups, probe: {op: Conv2dInt, C: 64, M: 64, group: 16}}
  - id: wide-band
    probe: {op: Conv2dInt, C: 1024, M: 1024, group: 1024, H: 2, W: 2}
    platforms: [arcs]
  - id: one-long-row
    probe:
      op: Conv2dInt
      C: 256
      M: 256
      group: 256
      H: 1
      W: 72
      kernel_shape: [1, 8]
      dilations: [1, 8]
      pads: [0, 0, 0, 0]
    platforms: [arcs]
