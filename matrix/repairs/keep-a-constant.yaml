# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: keep-a-constant
summary: Adds a Reshape that changes nothing, because the packer cannot write a graph without a constant.
grade: exact
removes: [Graph/needs-constant]
order: 90
function: keep_a_constant
probes:
  - {id: relu, probe: {op: Relu, anchor: false}}
