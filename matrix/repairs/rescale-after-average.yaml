# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: rescale-after-average
summary: Averages at the input's scale and rescales afterwards, as Linger did in training.
grade: exact
removes: [AvgPool2dInt/trained-rounding, AvgPool2dInt/rescale, AvgPool2dInt/coarser-output]
order: 30
function: rescale_after_average
probes:
  - id: global
    probe: {op: AvgPool2dInt, C: 16, H: 7, W: 7, kernel_shape: [7, 7], divisor_override: -1, scale_o: 128}
    platforms: [venus, arcs]
  - id: before-the-mended-kernel
    probe: {op: AvgPool2dInt, C: 16, H: 7, W: 7, kernel_shape: [7, 7], divisor_override: -1, scale_o: 128}
    platforms: [venusa]
    thinker: <3.0.9
