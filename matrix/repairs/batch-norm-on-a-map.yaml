# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: batch-norm-on-a-map
summary: Runs a BatchNorm1d as a BatchNorm2dInt on a map of height 1.
grade: exact
removes: [BatchNorm1dInt/unregistered]
order: 30
function: batch_norm_on_a_map
probes:
  - id: sequence
    probe:
      op: QBatchNorm1d
      x: int8[1, 8, 16]
      w: const int8[8]
      bias: const int32[8]
      scale_x: 32
      scale_w: 64
      scale_o: 32
