# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.Conv1d
summary: 1-D convolution, with a batch norm behind it if linger.trace_layers fuses one.
onnx: [Conv]
when: w.rank == 3
operator: Conv1dInt
only_in_float: true
results:
  - becomes: QConv1d
    parameters: [int8, int32]
    cases:
      - {linger: <3, becomes: Conv1dInt}
      - {when: "'batch-norm' in marks", linger: ==3.0.4, becomes: QConvBN1d}
conditions:
  - id: kernel
    linger: ">=3.0.9"
    holds: max(kernel_shape) <= 12
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Stack smaller convolutions; needs retraining.
    alternative: Conv1dInt/direct
    cases:
      - {platforms: [venus], holds: max(kernel_shape) <= 5, says: Each side of the kernel must be at most 5.}
  - id: stride
    linger: ">=3.0.9"
    holds: all(step in [1, 2, 4] for step in strides)
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Use stride 1 or 2 and pool afterwards; needs retraining.
    alternative: Conv1dInt/direct
  - id: padding
    linger: ">=3.0.9"
    holds: max(pads) <= 11
    source: linger/quant/ops/qmodule/qmodule.py
    says: The padding must be at most 11.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: Conv1dInt/direct
    cases:
      - {platforms: [venus], holds: max(pads) <= 4, says: The padding must be at most 4.}
  - id: same-padding
    when: "'same-padding' in marks"
    says: The padding must be given in numbers, not as 'same'.
    effect: Linger stops with a type error.
    advice: Write padding=dilation * (kernel_size - 1) // 2.
    alternative: Conv1dInt/direct
  - id: padding-mode
    when: "'padding-mode' in marks"
    stage: numerics
    severity: warning
    says: Linger exports every padding_mode as padding with zeros.
    advice: Use padding_mode='zeros', and fine-tune.
    alternative: Conv1dInt/direct
  - id: function
    when: "'function' in marks"
    says: Linger quantizes nn.Conv1d, and not F.conv1d.
    effect: The call stays in float, or the export holds its result for the example input as a constant.
    advice: Use nn.Conv1d; the weights carry over.
    alternative: Conv1dInt/direct
sources:
  linger/ops/conv1d_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qconv1d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
