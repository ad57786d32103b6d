# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: fold-constants
summary: Computes the shape arithmetic that the packer cannot fold, and stores the result.
grade: exact
removes:
  [Cast/unserialisable, Concat/inputs, Expand/shape, Reshape/shape, Resize/size, Slice/bounds, Slice/*-reversal,
   Tile/repeats, "*Pad/pads", "*/live-input"]
order: 5
function: fold_constants
probes:
  - id: where
    probe: {op: Reshape, before: [{op: Neg, x: "int64 = [-1, 1]"}], x: "int8[1, 8, 4, 4]", shape: "@last"}
  - id: padding
    probe:
      op: Pad
      before:
        - op: Slice
          x: int64[4, 2] = [2, 0, 1, 1, 0, 0, 0, 0]
          starts: int64 = [-1]
          ends: int64 = [-9223372036854775807]
          axes: int64 = [0]
          steps: int64 = [-1]
        - {op: Transpose, perm: [1, 0]}
        - {op: Reshape, shape: "int64 = [-1]"}
      x: int8[1, 1, 4, 4]
      pads: "@last"
    since: "3.0.8"
