# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: slice-by-gather
summary: Fetches a slice with Gather, which can write to PSRAM.
grade: exact
removes: [Slice/placement]
order: 30
function: select_elements
constants:
  modes: [nearest]
  most_elements: 16777216
  slices: false
platforms: [arcs]
probes:
  - {id: psram, probe: {op: Slice, options: "-m subject.out:psram"}}
