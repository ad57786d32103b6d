# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: average-by-rounded-weights
summary: Takes a mean with a layer of equal weights.
grade: approximate
error: >-
  The weight has 7 bits, so the mean may be off by 1 part in 128; a result that nothing quantizes keeps its input's
  scale.
removes:
  - AveragePool/unregistered
  - GlobalAveragePool/unregistered
  - QGlobalAveragePool2d/unregistered
  - ReduceMean/unregistered
  - AvgPool2dInt/rescale
  - AvgPool2dInt/coarser-output
  - AvgPool2dInt/large-map
  - AvgPool2dInt/ones-overlap
  - AvgPool2dInt/workspace-check
  - AvgPool2dInt/rounded-twice
  - AvgPool2dInt/kernel
  - AvgPool2dInt/padding
  - AvgPool2dInt/stride
order: 35
function: average_by_weights
constants:
  reductions: [ReduceMean]
probes:
  - id: coarser
    probe: {op: AvgPool2dInt, H: 7, W: 7, C: 16, kernel_shape: [7, 7], scale_o: 16}
