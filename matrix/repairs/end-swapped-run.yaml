# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: end-swapped-run
summary: Puts a 1x1 MaxPool ahead of a node, so that the packer transposes a swapped map back before it.
grade: exact
cost: The map is copied once more.
removes: [Node/swapped-flat, Node/swapped-map]
order: 40
function: end_swapped_run
since: "3.0.7"
probes:
  - id: flatten
    probe:
      op: Reshape
      before:
        - {op: Relu, C: 8, H: 3, W: =limits.band_bytes // 24 + 8}
        - Relu
        - Relu
        - {op: Conv2dInt, M: 2}
      shape: int64 = [1, -1]
      after: [Relu]
