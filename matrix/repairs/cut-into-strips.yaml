# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: cut-into-strips
summary: Convolves the left and the right half of the map apart.
grade: exact
cost: The columns are copied, and each strip has its own copy of the weights.
removes: [Conv2dInt/layout, Conv2dInt/band]
order: 46
function: cut_into_strips
constants:
  narrowest: 8
probes:
  - id: wide-map
    probe:
      op: Conv2dInt
      C: 256
      M: 4
      H: =limits.band_bytes // 768 + 8
      W: =limits.band_bytes // 768 + 8
      scale_w: 4096
