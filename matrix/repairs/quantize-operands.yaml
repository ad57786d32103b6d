# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-operands
summary: Quantizes an input or a parameter that Linger 3.0.4 leaves real, at the scale that the node states for it.
grade: exact
removes: [iqAdd/same-dtype, iqMul/same-dtype, BmmInt/inputs]
order: 10
function: quantize_operands
probes:
  - id: input
    probe: {op: iqAdd, b: "raw float32[1, 8, 4, 4]", scale_y: 16, scale_o: 16}
