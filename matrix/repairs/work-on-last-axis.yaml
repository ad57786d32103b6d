# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: work-on-last-axis
summary: Transposes the operator's axis to the end, and back afterwards.
grade: exact
removes: [SoftmaxInt/last-axis, LogSoftmaxInt/last-axis, GluInt/last-axis]
order: 30
function: work_on_last_axis
probes:
  - id: softmax
    probe: {op: SoftmaxInt, x: "int8[2, 4, 16]", axis: -2}
    platforms: [arcs]
