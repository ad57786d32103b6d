# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: sequence-as-column
summary: Runs a 1-D layer as a 2-D one on a map of width 1, which the runtime can cut into bands.
grade: exact
removes:
  - Conv1dInt/depthwise
  - Conv1dInt/dilation
  - Conv1dInt/input-size
  - Conv1dInt/kernel
  - Conv1dInt/kernel-covers-stride
  - Conv1dInt/padding
  - Conv1dInt/padding-within-kernel
  - Conv1dInt/placement
  - Conv1dInt/pointwise
  - Conv1dInt/stride
  - MaxPool/input
  - QAvgPool1d/unregistered
  - QConvTranspose1d/unregistered
order: 41
function: lift_to_two_dimensions
constants:
  new_axis: 3
  operators: {Conv1dInt: Conv2dInt, MaxPool: MaxPool, QAvgPool1d: AvgPool2dInt, QConvTranspose1d: ConvTranspose2dInt}
probes:
  - {id: long, probe: {op: Conv1dInt, L: =limits.band_bytes // 8 + 8}}
