# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: write-to-psram
summary: Names the result of a linear layer in -m, so that it lies in PSRAM, where the kernel gets several rows right.
grade: exact
removes: [LinearInt/one-row]
order: 70
function: place_tensors
constants:
  memory: psram
platforms: [venusa]
probes:
  - {id: rows, probe: {op: LinearInt, R: 4}}
