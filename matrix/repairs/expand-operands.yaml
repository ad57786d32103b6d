# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: expand-operands
summary: Repeats the smaller operand until both have one shape.
grade: exact
removes: [iqAdd/broadcast, iqAdd/same-shape, iqMul/operands, iqMul/gate, iqMul/overrun, iqMul/gate-area]
order: 25
function: expand_operands
probes:
  - {id: row, probe: {op: iqAdd, b: "int8[1, 8, 1, 4]"}}
  - id: large-map
    probe: {op: iqMul, C: 2, H: 160, W: 128, b: "int8[N, C, 1, 1]"}
    platforms: [arcs]
