# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: state-platform
summary: Adds the platform attribute, so that the packer no longer holds the node to the limits of its default platform.
grade: exact
removes: [MaxPool/kernel, MaxPool/padding]
order: 15
function: state_platform
platforms: [arcs, venusa]
probes:
  - {id: pool, probe: {op: MaxPool, kernel_shape: [7, 7]}}
