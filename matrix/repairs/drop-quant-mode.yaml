# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: drop-quant-mode
summary: Writes platform_quant="luna_quant" in place of quant_mode="floor_add", which means the same rounding.
grade: exact
removes: ["*/platform-quant"]
order: 9
function: replace_attributes
constants:
  old: {quant_mode: floor_add}
  new: {platform_quant: luna_quant}
platforms: [venus]
thinker: ==3.0.9
probes:
  - {id: conv, probe: {op: Conv2dInt, platform_quant: null, quant_mode: floor_add}}
