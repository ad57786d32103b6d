# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: widen-norm-weights
summary: Stores the weights of a LayerNorm in the 16 bits that the kernel reads.
grade: exact
removes: [LayerNormInt/weight-type]
order: 10
function: retype_operand
constants:
  input: 1
  dtype: int16
platforms: [venus]
probes:
  - {id: eight-bits, probe: {op: LayerNormInt, T: 8}}
