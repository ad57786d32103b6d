# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: drop-clip
summary: Replaces a Clip whose bounds are zero or beyond the range of int8 by a Relu, or by nothing.
grade: exact
removes: [Clip/refused]
order: 20
function: clip_by_saturation
constants:
  may_add_layers: false
probes:
  - {id: relu6, probe: {op: Clip, before: [Conv2dInt]}}
