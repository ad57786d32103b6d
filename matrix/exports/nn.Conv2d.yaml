# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Conv2d
summary: 2-D convolution, with a batch norm behind it if linger.trace_layers fuses one.
onnx: [Conv]
when: w.rank == 4
operator: Conv2dInt
only_in_float: true
results:
  - becomes: QConv2d
    parameters: [int8, int32]
    cases:
      - {linger: <3, becomes: Conv2dInt}
      - {when: "'batch-norm' in marks", linger: ==3.0.4, becomes: QConvBN2d}
conditions:
  - id: kernel
    linger: "!=3.0.4"
    holds: max(kernel_shape) <= 12
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Stack smaller convolutions; needs retraining.
    alternative: Conv2dInt/direct
    cases:
      - {linger: <3, holds: max(kernel_shape) <= 5, source: "", says: Each side of the kernel must be at most 5.}
      - platforms: [venus]
        linger: ">=3.0.9"
        holds: max(kernel_shape) <= 5
        says: Each side of the kernel must be at most 5.
  - id: stride
    linger: "!=3.0.4"
    holds: all(step in [1, 2, 4] for step in strides)
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Use stride 1 or 2 and pool afterwards; needs retraining.
    alternative: Conv2dInt/direct
    cases: [{linger: <3, source: ""}]
  - id: padding
    linger: "!=3.0.4"
    holds: max(pads) <= 11
    source: linger/quant/ops/qmodule/qmodule.py
    says: The padding must be at most 11.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: Conv2dInt/direct
    cases:
      - {linger: <3, holds: max(pads) <= 4, source: "", says: The padding must be at most 4.}
      - {platforms: [venus], linger: ">=3.0.9", holds: max(pads) <= 4, says: The padding must be at most 4.}
  - id: kernel-covers-stride
    linger: <3
    holds: all(size >= step for size, step in zip(kernel_shape, strides))
    says: The kernel must be at least as large as the stride.
    effect: linger.init stops with an assertion.
    advice: Use a kernel as large as the stride, or pool before a 1x1 convolution.
    alternative: Conv2dInt/direct
  - id: padding-within-kernel
    linger: <3
    holds: all(pad < size for pad, size in zip(pads, kernel_shape))
    says: The padding must be smaller than the kernel.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a larger kernel.
    alternative: Conv2dInt/direct
  - id: same-padding
    when: "'same-padding' in marks"
    says: The padding must be given in numbers, not as 'same'.
    effect: Linger stops with a type error.
    advice: Write padding=dilation * (kernel_size - 1) // 2.
    alternative: Conv2dInt/direct
  - id: padding-mode
    when: "'padding-mode' in marks"
    stage: numerics
    severity: warning
    says: Linger exports every padding_mode as padding with zeros.
    advice: Use padding_mode='zeros', and fine-tune.
    alternative: Conv2dInt/direct
  - id: function
    when: "'function' in marks"
    says: Linger quantizes nn.Conv2d, and not F.conv2d.
    effect: The call stays in float, or the export holds its result for the example input as a constant.
    advice: Use nn.Conv2d; the weights carry over.
    alternative: Conv2dInt/direct
sources:
  linger/ops/conv_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qconv2d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
