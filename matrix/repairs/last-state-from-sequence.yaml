# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: last-state-from-sequence
summary: Takes the last state of a GRU from its output sequence, which ends with it.
grade: exact
removes: [GRUInt/last-state]
order: 30
function: last_state_from_sequence
since: "3.0.9"
probes:
  - id: forward
    probe: {op: GRUInt, as: layer, after: [{op: Reshape, x: "@layer.1", shape: "int64 = [1, -1]"}]}
    platforms: [venusa]
