# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 1
name: nn.AvgPool2d
summary: Average pooling. Only the module is quantized.
onnx: [AveragePool]
when: len(kernel_shape) == 2 and 'adaptive' not in marks
operator: AvgPool2dInt
advice: Use nn.AvgPool2d, not F.avg_pool2d.
alternative: AvgPool2dInt/direct
results:
  - {linger: "<3", when: "'function' not in marks", becomes: AvgPool2dInt}
  - {when: "'function' not in marks", becomes: QAvgPool2d}
conditions:
  - id: kernel
    linger: ">=3.0.9"
    platforms: [venus]
    when: "'function' not in marks"
    holds: all(size <= 5 or size == side for size, side in zip(kernel_shape, x.shape[2:]))
    says: Each side of the kernel must be at most 5, or span the map.
    effect: The first forward pass stops with an assertion.
    advice: Pool in two steps.
    alternative: AvgPool2dInt/direct
  - id: kernel
    linger: ">=3.0.9"
    platforms: [arcs, mars, venusa]
    when: "'function' not in marks"
    holds: all(size <= 12 or size == side for size, side in zip(kernel_shape, x.shape[2:]))
    says: Each side of the kernel must be at most 12, or span the map.
    effect: The first forward pass stops with an assertion.
    advice: Pool in two steps.
    alternative: AvgPool2dInt/direct
  - id: stride
    linger: ">=3.0.9"
    when: "'function' not in marks"
    holds: all(step in [1, 2, 4, side] for step, side in zip(strides, x.shape[2:]))
    says: Each stride must be 1, 2 or 4, or span the map.
    effect: The first forward pass stops with an assertion.
    advice: Pool in steps of 2 or 4.
    alternative: AvgPool2dInt/direct
  - id: padding
    linger: ">=3.0.9"
    platforms: [venus]
    when: "'function' not in marks"
    holds: max(pads) <= 4
    says: The padding must be at most 4.
    effect: linger.init stops with an assertion.
    advice: Use less padding.
    alternative: AvgPool2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: spelling
    severity: note
    when: "'guessed' in marks and 'function' not in marks"
    says: Taken for nn.AvgPool2d. F.avg_pool2d gives the same float graph, but stays in float and does not pack.
    advice: Write nn.AvgPool2d.
sources:
  linger/ops/avgpool2d_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qavgpool2d.py: ["3.0.4", "3.0.9"]
