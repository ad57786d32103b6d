# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: split-weights
summary: Lowers --threshold1, so that the packer splits the layer.
grade: exact
removes: [ConvTranspose2dInt/weight-size]
order: 70
function: set_options
constants:
  choices: [{threshold1: =limits.weight_bytes}]
platforms: [venus]
probes:
  - id: deconv
    probe: {op: ConvTranspose2dInt, C: 128, M: 66, H: 4, W: 4, scale_w: 1024}
