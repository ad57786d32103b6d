# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: slice-channels
summary: Runs a grouped or depthwise layer on each half of its channels apart.
grade: exact
removes: [Conv2dInt/depthwise-weights, Split/parts]
order: 45
function: slice_channels
probes:
  - {id: many-groups, probe: {op: Conv2dInt, C: 64, M: 64, group: 16}}
