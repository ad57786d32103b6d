# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: sum-rounded
summary: Adds or subtracts in 8 bits, where the float result is not quantized at once.
grade: approximate
error: The result is rounded to half the scale of its coarser operand, so by at most one step of that operand.
removes: [Add/unlisted, Sub/unlisted]
order: 35
function: sum_by_convolution
constants:
  signs: {Add: 1, Sub: -1}
  channels: 4
  width: 64
probes:
  - id: output
    probe: &output {op: Sub, a: "int8[1, 8, 4, 4]", b: "int8[1, 8, 4, 4] @ 64", dequant: false}
    platforms: [arcs]
  - {id: output, probe: *output, platforms: [venus], thinker: "!=3.0.5"}
  - id: output
    probe: *output
    platforms: [venusa]
    thinker: "!=3.0.6,!=3.0.7,!=3.0.8"
