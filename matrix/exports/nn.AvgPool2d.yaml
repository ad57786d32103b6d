# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.AvgPool2d
summary: Average pooling. Only the module is quantized.
onnx: [AveragePool]
when: len(kernel_shape) == 2 and 'adaptive' not in marks
operator: AvgPool2dInt
advice: Use nn.AvgPool2d, not F.avg_pool2d.
alternative: AvgPool2dInt/direct
results:
  # A mean has a smaller range than its input, so Linger 3 nearly always gives it a finer scale.
  - when: "'function' not in marks"
    becomes: QAvgPool2d
    usual_scales: true
    attributes: {scale_o: 64, divisor_override: =divisor_override if divisor_override is not None else -1}
    cases:
      - {linger: <3, becomes: AvgPool2dInt, usual_scales: false, attributes: {}}
      - {linger: ==3.0.4, attributes: {scale_o: 64}}
conditions:
  - id: kernel
    when: "'function' not in marks"
    linger: ">=3.0.9"
    holds: all(size <= 12 or size == side for size, side in zip(kernel_shape, x.shape[2:]))
    says: Each side of the kernel must be at most 12, or span the map.
    effect: The first forward pass stops with an assertion.
    advice: Pool in two steps.
    alternative: AvgPool2dInt/direct
    cases:
      - platforms: [venus]
        holds: all(size <= 5 or size == side for size, side in zip(kernel_shape, x.shape[2:]))
        says: Each side of the kernel must be at most 5, or span the map.
  - id: stride
    when: "'function' not in marks"
    linger: ">=3.0.9"
    holds: all(step in [1, 2, 4, side] for step, side in zip(strides, x.shape[2:]))
    says: Each stride must be 1, 2 or 4, or span the map.
    effect: The first forward pass stops with an assertion.
    advice: Pool in steps of 2 or 4.
    alternative: AvgPool2dInt/direct
  - id: padding
    platforms: [venus]
    when: "'function' not in marks"
    linger: ">=3.0.9"
    holds: max(pads) <= 4
    source: linger/quant/ops/qmodule/qmodule.py
    says: The padding must be at most 4.
    effect: linger.init stops with an assertion.
    advice: Use less padding.
    alternative: AvgPool2dInt/direct
  - id: dilation
    holds: dilations is None or max(dilations) == 1
    also_of: [nn.AvgPool1d]
    says: An average pool must not be dilated. No PyTorch layer is, so Linger cannot train it.
    advice: Write it as a dilated depthwise nn.Conv2d whose weights are all 1 divided by the kernel's area.
    alternative: Conv2dInt/direct
  - id: spelling
    when: "'guessed' in marks and 'function' not in marks"
    severity: note
    says: Taken for nn.AvgPool2d. F.avg_pool2d gives the same float graph, but stays in float and does not pack.
    advice: Only if the model calls F.avg_pool2d, use the module in its place.
sources:
  linger/ops/avgpool2d_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qavgpool2d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
