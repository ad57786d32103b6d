# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: average-by-table
summary: Sums each channel with a linear layer, and looks the mean up in a table.
grade: exact
cost: The table takes 255 bytes for each pixel of the map.
removes:
  - AveragePool/unregistered
  - GlobalAveragePool/unregistered
  - QGlobalAveragePool2d/unregistered
  - ReduceMean/unregistered
  - AvgPool2dInt/channel-groups
  - AvgPool2dInt/coarser-output
  - AvgPool2dInt/ones-overlap
  - AvgPool2dInt/overrun
  - AvgPool2dInt/rounded-twice
  - AvgPool2dInt/stride
order: 40
function: average_by_table
constants:
  reductions: [ReduceMean]
  trained_as_chip: [QGlobalAveragePool2d]
  largest_map: 1024
probes:
  - id: global
    probe: {op: GlobalAveragePool, x: "int8[1, 12, 5, 6]", after: [{op: Quant, scale_x: 128}, Relu]}
    thinker: "!=3.0.6"
