# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: shift-afterwards
summary: Leaves a shift to the left, which the kernel cannot make, to a Requant behind it.
grade: exact
removes: ["*/right-shift", iqMul/output-scale, BmmInt/shift]
order: 20
function: shift_afterwards
probes:
  - id: product
    probe: {op: iqMul, x: "int8[1, 64] @ 2", b: "const int8[1, 64] ~ 2", scale_y: 2, scale_o: 8}
