# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pool-by-channels
summary: Pools each half of the channels apart.
grade: exact
cost: The map and the result are copied.
removes: ["*/pool-layout"]
order: 45
function: pool_by_channels
probes:
  - id: maximum
    probe: {op: MaxPool, C: 128, H: 44, W: 44, kernel_shape: [3, 3], strides: [2, 2]}
    platforms: [arcs]
  - id: many-channels
    probe: {op: MaxPool, C: 2048, H: 4, W: 4, kernel_shape: [4, 4], strides: [4, 4]}
    platforms: [venus, venusa]
