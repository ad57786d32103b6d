# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: write-to-psram
summary: Names the result of a linear layer in -m, so that it lies in PSRAM, where the kernel works.
grade: exact
removes: [LinearInt/one-row, LinearInt/no-workspace]
order: 70
function: place_tensors
constants:
  memory: psram
platforms: [venusa]
thinker: <3.0.8
probes:
  - {id: rows, probe: {op: LinearInt, R: 4}, thinker: "!=3.0.6"}
