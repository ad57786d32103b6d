# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: stack-max-pools
summary: Takes the same maxima with small pools, one after another.
grade: exact
removes:
  [MaxPool/kernel, MaxPool/padding*, MaxPool/kernel-*, MaxPool/long-stride, MaxPool/dilation,
   GlobalMaxPool/unregistered, ReduceMax/unregistered, MaxPool/stride, MaxPool/unchecked-window]
order: 30
function: stack_max_pools
constants:
  reductions: [ReduceMax]
probes:
  - {id: eight, probe: {op: MaxPool, kernel_shape: [8, 8], strides: [8, 8]}}
  - id: padded
    probe: {op: MaxPool, kernel_shape: [7, 9], strides: [3, 1], pads: [3, 4, 3, 4]}
  - {id: dilated, probe: {op: MaxPool, dilations: [2, 3]}}
  - {id: global, probe: {op: GlobalMaxPool, x: "int8[1, 8, 7, 10]"}}
