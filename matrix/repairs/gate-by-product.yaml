# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: gate-by-product
summary: Writes a GLU as two slices, a sigmoid and a product.
grade: approximate
error: The gate is rounded to 7 bits, so the result moves by at most 1 part in 64 of the gated value.
removes: [GluInt/kernel, GluInt/size, GluInt/halved-axis]
order: 30
function: gate_by_product
probes:
  - {id: last-axis, probe: {op: GluInt}, platforms: [arcs]}
  - {id: last-axis, probe: {op: GluInt}, platforms: [venus], thinker: "!=3.0.6"}
