# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: linear-as-convolution
summary: Runs a linear layer over several rows as a 1x1 convolution.
grade: exact
cost: Two Transposes.
removes: [LinearInt/one-row]
order: 75
function: linear_as_convolution
constants:
  width: 16
platforms: [venusa]
probes:
  - {id: rows, probe: {op: LinearInt, R: 4}}
