# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: add-platform-quant
summary: Adds platform_quant="luna_quant", which the packer asks for and Linger 3 never writes.
grade: exact
removes: ["*/platform-quant"]
order: 10
function: add_attributes
constants:
  attributes: {platform_quant: luna_quant}
probes:
  - {id: conv, probe: {op: Conv2dInt, platform_quant: null}, platforms: [venus]}
