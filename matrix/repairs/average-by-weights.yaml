# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: average-by-weights
summary: Takes a sum, or a mean over a power of two, with a layer of equal weights.
grade: exact
removes:
  - AveragePool/unregistered
  - GlobalAveragePool/unregistered
  - QGlobalAveragePool2d/unregistered
  - ReduceMean/unregistered
  - ReduceSum/unregistered
  - AvgPool2dInt/rescale
  - AvgPool2dInt/large-map
  - AvgPool2dInt/channel-groups
  - AvgPool2dInt/kernel
  - AvgPool2dInt/padding
  - AvgPool2dInt/stride
  - AvgPool2dInt/placement
  - AvgPool2dInt/left-shift
order: 35
function: average_by_weights
constants:
  reductions: [ReduceMean, ReduceSum]
  sums: [ReduceSum]
probes:
  - id: window
    probe: &window {op: AvgPool2dInt, scale_o: 64}
    platforms: [venus, arcs]
  - id: global
    probe: {op: AvgPool2dInt, kernel_shape: [16, 16], scale_o: 256}
    platforms: [venus, arcs]
  - {id: unmended-window, probe: *window, platforms: [venusa], thinker: <3.0.9}
  - id: to-psram
    probe: {op: AvgPool2dInt, options: --threshold4 1000}
    platforms: [venusa]
    since: "3.0.5"
