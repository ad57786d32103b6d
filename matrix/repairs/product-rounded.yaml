# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: product-rounded
summary: Multiplies in 8 bits, where the float result is not quantized at once.
grade: approximate
error: The result is rounded to 8 bits over the whole range of the product.
removes: [Mul/unlisted]
order: 30
function: quantize_product
probes:
  - id: output
    probe: &product {op: Mul, a: "int8[1, 8, 4, 4]", b: "int8[1, 8, 4, 4]", dequant: false}
    platforms: [venus, arcs]
  - id: on-venusa
    probe: *product
    platforms: [venusa]
    thinker: "!=3.0.6,!=3.0.7,!=3.0.8"
