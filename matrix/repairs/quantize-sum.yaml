# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-sum
summary: Adds the quantized tensors with iqAdd in place of a float Add.
grade: exact
removes: [Add/unlisted]
order: 30
function: quantize_sum
probes:
  - id: residual
    probe: {op: Add, a: "int8[1, 8, 4, 4]", b: "int8[1, 8, 4, 4] @ 64", after: [Quant, Conv2dInt]}
