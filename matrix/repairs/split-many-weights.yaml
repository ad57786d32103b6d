# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: split-many-weights
summary: Lowers --threshold1, so that the packer splits a convolution whose weights overflow the kernel's buffer.
grade: exact
removes: [Conv2dInt/weight-buffer]
order: 70
function: set_options
constants:
  choices: [{threshold1: 262144}, {threshold1: 131072}]
platforms: [arcs]
probes:
  - id: large
    probe: {op: Conv2dInt, C: 256, M: 232, H: 3, W: 3, scale_w: 4096, options: --dma_prefetch False}
