# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: swap-operands
summary: Swaps the operands of a sum or a product.
grade: exact
removes: [iqMul/operands, iqAdd/second-shift]
order: 20
function: swap_operands
probes:
  - {id: gate-first, probe: {op: iqMul, x: "int8[1, 8, 1, 1]"}}
