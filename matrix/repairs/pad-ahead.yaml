# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: pad-ahead
summary: Pads the input before the layer, by joining zeros to it.
grade: exact
removes: [Conv2dInt/padding*, Conv2dInt/map-size, Conv1dInt/padding*]
order: 36
function: pad_ahead
probes:
  - {id: wide, probe: {op: Conv2dInt, pads: [4, 4, 4, 4]}}
