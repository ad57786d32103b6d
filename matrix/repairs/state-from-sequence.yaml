# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: state-from-sequence
summary: Takes a GRU's last state from the last step of its sequence, which holds the same values.
grade: exact
removes: [GRUInt/last-state]
order: 30
function: state_from_sequence
since: "3.0.9"
probes:
  - id: last-step
    probe: {op: GRUInt, has_hidden: 0, as: layer, after: [{op: Reshape, x: "@layer.1", shape: "int64 = [1, -1]"}]}
    since: "3.0.10"
