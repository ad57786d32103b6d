# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: average-more-channels
summary: Adds channels of zeros around a global average, so that its scratch buffers do not overlap.
grade: exact
removes: [AvgPool2dInt/ones-overlap]
order: 30
function: average_more_channels
constants:
  pixels_per_channel: 4
  channel_step: 8
  most_bytes: 65536
platforms: [arcs, venusa]
probes:
  - {id: few-channels, probe: {op: AvgPool2dInt, H: 7, W: 7, kernel_shape: [7, 7]}}
