# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: linear-as-convolution
summary: Runs a linear layer as a 1x1 convolution.
grade: exact
cost: Two Transposes.
removes: [LinearInt/one-row, LinearInt/fixed-rows, LinearInt/broken-check]
order: 75
function: linear_as_convolution
constants:
  width: 16
probes:
  - {id: rows, probe: {op: LinearInt, R: 4}, platforms: [venusa], thinker: <3.0.7}
  - {id: any-layer, probe: {op: LinearInt}, thinker: ==3.0.6}
  - id: dynamic
    probe: {op: LinearInt, x: "int8[1, 't', 32]", options: "-c t=8:64:8"}
    platforms: [venusa]
    since: "3.0.10"
