# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: store-sizes
summary: Writes positions and counts that come from a dynamic tensor's shape as numbers.
grade: exact
removes: ["*/computed-size"]
order: 5
function: store_sizes
probes:
  - id: start
    probe:
      op: Slice
      options: -c t=4:8:4
      before:
        - {op: Relu, H: t, as: map}
        - Shape
        - {op: Gather, indices: "int64 = [2]", axis: 0}
        - {op: Sub, b: "int64 = [3]"}
      x: "@map"
      starts: "@last"
      ends: int64 = [99]
      axes: int64 = [2]
  - id: index
    probe:
      op: Gather
      options: -c t=4:8:4
      before:
        - {op: Relu, H: t, as: map}
        - Shape
        - {op: Gather, indices: "int64 = [3]", axis: 0}
      x: "@map"
      indices: "@last"
