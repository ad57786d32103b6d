# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: clip-by-saturation
summary: Clips by adding a constant until the value saturates, and taking it off again.
grade: exact
cost: Two depthwise 1x1 convolutions for each bound.
removes: [Clip/refused]
order: 25
function: clip_by_saturation
constants:
  may_add_layers: true
probes:
  - id: both-bounds
    probe: {op: Clip, low: "float32[] = -1", high: "float32[] = 2"}
