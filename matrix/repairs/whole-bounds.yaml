# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: whole-bounds
summary: Stores the bounds of a chunk as integers.
grade: exact
removes: [Slice/real-start]
order: 5
function: whole_bounds
probes:
  - id: second-half
    probe: {op: Slice, starts: "float64 = [4.5]", ends: "float64 = [9]"}
