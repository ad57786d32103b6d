# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: widen-bias
summary: Stores a 16-bit bias in 32 bits.
grade: exact
removes: ["*/int32-bias", Conv1dInt/bias, BatchNorm2dInt/bias]
order: 10
function: retype_operand
constants:
  input: 2
  dtype: int32
probes:
  - {id: conv, probe: {op: Conv2dInt, bias: "const int16[M] ~ 30000"}}
