# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: batch-norm-on-a-map
summary: Runs a BatchNorm1d as a BatchNorm2dInt on a map of height 1.
grade: exact
removes: [BatchNorm1dInt/unregistered, BatchNorm1dInt/unlisted, BatchNorm1dInt/input]
order: 30
function: batch_norm_on_a_map
probes:
  - {id: sequence, probe: {op: QBatchNorm1d}, platforms: [venus, arcs]}
  - id: before-its-kernel
    probe: {op: QBatchNorm1d}
    platforms: [venusa]
    thinker: <3.0.10
  - id: features
    probe: {op: QBatchNorm1d, x: "int8[N, C]"}
    platforms: [venusa]
    since: "3.0.10"
