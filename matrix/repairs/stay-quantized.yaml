# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: stay-quantized
summary: Passes integers straight on, where the export makes real numbers of them only to quantize them again.
grade: exact
removes: [Quant/input, Quant/fractional-scale, Dequant/fractional-scale, Dequant/before-fork, Dequant/still-read]
order: 60
function: stay_quantized
probes:
  - id: again
    probe: {op: Dequant, before: [Conv2dInt], after: [{op: Quant, scale_x: 16}, Relu]}
