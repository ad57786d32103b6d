# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: write-defaults
summary: Writes out the attributes that are left at their ONNX defaults.
grade: exact
removes: [Conv*Int/attributes, MaxPool/attributes, AvgPool2dInt/attributes]
order: 10
function: write_defaults
probes:
  - {id: pool, probe: {op: MaxPool, pads: null}}
