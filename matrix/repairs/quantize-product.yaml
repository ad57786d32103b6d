# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-product
summary: Multiplies the quantized tensors with iqMul in place of a float Mul.
grade: exact
removes: [Mul/unlisted]
order: 30
function: quantize_product
probes:
  - id: maps
    probe: &product {op: Mul, a: "int8[1, 8, 4, 4]", b: "int8[1, 8, 4, 4]", after: [{op: Quant, scale_x: 8}, Conv2dInt]}
    platforms: [venus, arcs]
  - id: on-venusa
    probe: *product
    platforms: [venusa]
    thinker: "!=3.0.6,!=3.0.7,!=3.0.8"
