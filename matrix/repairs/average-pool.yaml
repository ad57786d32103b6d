# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: average-pool
summary: Takes the mean with an AvgPool2dInt whose window covers the same elements.
grade: exact
removes:
  - AveragePool/unregistered
  - GlobalAveragePool/unregistered
  - QGlobalAveragePool2d/unregistered
  - ReduceMean/unregistered
order: 30
function: to_average_pool
constants:
  reductions: [ReduceMean]
  trained_as_chip: [QGlobalAveragePool2d]
probes:
  - id: global
    probe: {op: GlobalAveragePool, x: "int8[1, 32, 7, 7]", after: [{op: Quant, scale_x: 128}, Relu]}
    platforms: [arcs, venusa]
