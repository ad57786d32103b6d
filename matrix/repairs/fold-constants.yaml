# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 2
repair: fold-constants
summary: Computes the shape arithmetic that the packer cannot fold, and stores the result.
grade: exact
removes:
  [Cast/unserialisable, Concat/inputs, Expand/shape, Reshape/shape, Resize/size, Slice/bounds, Tile/repeats,
   "*Pad/pads", "*/live-input"]
order: 5
function: fold_constants
probes:
  - id: where
    probe: {op: Reshape, before: [{op: Neg, x: "int64 = [-1, 1]"}], x: "int8[1, 8, 4, 4]", shape: "@last"}
