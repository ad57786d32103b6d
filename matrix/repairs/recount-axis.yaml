# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: recount-axis
summary: Counts the axis from the other end, which is the way that the kernel understands.
grade: exact
removes: [SoftmaxInt/axis-sign, GluInt/overrun]
order: 10
function: recount_axis
constants:
  names: [dim, axis]
platforms: [arcs, venusa]
probes:
  - id: softmax
    probe: {op: SoftmaxInt, x: "int8[2, 4, 16]", axis: 2}
    platforms: [arcs]
