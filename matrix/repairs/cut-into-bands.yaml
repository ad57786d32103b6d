# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: cut-into-bands
summary: Cuts the map into bands of rows, in place of the runtime's faulty cutting.
grade: exact
cost: The rows are copied, and each band has its own copy of the weights.
removes:
  ["*/*band-remainder", "*/equal-bands", "*/*last-band", "*/executor-bands", Conv2dInt/padded-map,
   Conv2dInt/banded-placement, Conv2dInt/dense-to-psram, Conv2dInt/dilated-bands, Conv2dInt/input-buffer,
   Conv2dInt/many-bands, AvgPool2dInt/input-buffer]
order: 45
function: cut_into_bands
probes:
  - id: spare-row
    probe: {op: Conv2dInt, H: 37, W: 256, kernel_shape: [2, 2], strides: [2, 2], pads: [0, 0, 0, 0]}
    platforms: [arcs, venusa]
  - id: to-psram
    probe: {op: Conv2dInt, H: 32, W: 256, options: --threshold4 40000}
    platforms: [venusa]
  - id: many-bands
    probe:
      op: Conv2dInt
      C: 1
      M: 1
      H: 267
      W: 680
      kernel_shape: [12, 1]
      pads: [0, 0, 0, 0]
      options: --threshold4 131072
    platforms: [venusa]
  - id: camera
    probe: {op: Conv2dInt, C: 16, H: 224, W: 224, strides: [2, 2]}
    platforms: [arcs]
  - id: halves
    probe: {op: MaxPool, H: 37, W: 256, kernel_shape: [5, 5], strides: [1, 1], pads: [2, 2, 2, 2]}
    platforms: [venus]
