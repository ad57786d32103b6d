# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: copy-axis
summary: Writes the axis under both of its names, axis and dim.
grade: exact
removes: [SoftmaxInt/axis-attribute, GluInt/dim]
order: 10
function: copy_axis
constants:
  names: [dim, axis]
probes:
  - {id: glu, probe: {op: GluInt, dim: null, axis: 2}, platforms: [venusa]}
  - {id: to-axis, probe: {op: SoftmaxInt, axis: null, dim: -1}, platforms: [arcs]}
  - id: to-dim
    probe: {op: SoftmaxInt, dim: null}
    platforms: [venus]
    reaches: packed
    because: The softmax of venus is unmeasured.
