# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: batch-norm-as-convolution
summary: Runs a batch norm as a depthwise 1x1 convolution, whose tensors may lie in PSRAM.
grade: exact
removes: [BatchNorm2dInt/placement]
order: 75
function: batch_norm_as_convolution
probes:
  - id: large-map
    probe: {op: BatchNorm2dInt, C: 96, H: 32, W: 32, options: --threshold4 65536 -r 160000}
    platforms: [arcs, venusa]
