# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: reshape-ahead
summary: Puts a Reshape that changes nothing ahead of the pool, which sets the pointer that its kernel follows.
grade: exact
removes: [MaxPool/comes-first]
order: 90
function: reshape_ahead
platforms: [arcs]
probes:
  - {id: first-layer, probe: {op: MaxPool, after: [Conv2dInt]}}
