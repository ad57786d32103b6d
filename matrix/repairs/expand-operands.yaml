# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: expand-operands
summary: Repeats the smaller operand until both have one shape.
grade: exact
removes: [iqAdd/broadcast, iqAdd/same-shape, iqMul/operands, iqMul/gate, iqMul/overrun]
order: 25
function: expand_operands
probes:
  - {id: row, probe: {op: iqAdd, b: "int8[1, 8, 1, 4]"}}
