# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: widen-weights
summary: Declares 4-bit weights as 8-bit ones of the same values.
grade: exact
cost: The weights take twice the space.
removes: ["*/weight-bits", Conv*/four-bit*, LinearInt/four-bit*, ConvTranspose2dInt/eight-bit-weights]
order: 20
function: widen_weights
constants:
  bits: 8
probes:
  - {id: conv, probe: {op: Conv2dInt, parameter_bits: 4, scale_w: 64}}
