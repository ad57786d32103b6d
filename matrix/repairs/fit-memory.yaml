# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: fit-memory
summary: Searches the thresholds for a plan that fits shared memory.
grade: exact
cost: Split layers copy their results, and tensors in PSRAM are slower to reach.
removes: [Graph/share-mem]
order: 80
function: search_thresholds
constants:
  splits: {threshold1: [262144, 131072, 65536, 32768, 8192], threshold3: [262144, 131072, 65536, 16384]}
  smallest_moved: 1024
  most_sizes: 8
probes:
  - id: weights
    probe: {op: LinearInt, K: 1024, M: 400, scale_w: 2048}
    platforms: [arcs]
  - id: maps
    probe: {op: Conv2dInt, H: 16, W: 16, C: 32, M: 2, scale_w: 1024, options: -r 8000}
    platforms: [arcs, venusa]
