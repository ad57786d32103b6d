# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.MaxPool2d
summary: Max pooling, also in one dimension.
onnx: [MaxPool]
when: "'adaptive' not in marks"
operator: MaxPool
results:
  - linger: <3
    role: keeps
  - when: "'function' in marks"
    role: untracks
  - role: keeps
conditions:
  - id: plain-window
    when: "'quantized' in marks"
    linger: <3
    holds: ceil_mode != 1 and (dilations is None or max(dilations) == 1)
    says: A max pool may have neither ceil_mode nor dilation.
    effect: The export stops.
    advice: Use padding in place of ceil_mode, and a dilation of 1.
    alternative: MaxPool/direct
  - id: kernel
    when: "'function' not in marks"
    linger: ">=3.0.9"
    holds: max(kernel_shape) <= 12
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Stack smaller pools; no retraining is needed.
    alternative: MaxPool/direct
    cases:
      - {platforms: [venus], holds: max(kernel_shape) <= 5, says: Each side of the kernel must be at most 5.}
  - id: stride
    when: "'function' not in marks"
    linger: ">=3.0.9"
    holds: all(step in [1, 2, 4] for step in strides)
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Pool in steps of 2 or 4.
    alternative: MaxPool/direct
  - id: float-input
    when: ('quantized' not in marks or 'behind-float' in marks) and 'function' not in marks
    linger: ">=3.0.9,<3.1"
    says: A max pool must follow a quantized layer.
    effect: The first forward pass stops with an AttributeError.
    advice: Pool directly behind a convolution or its ReLU, or put nn.AvgPool2d(1) ahead of the pool.
    alternative: MaxPool/direct
  - id: spelling
    when: "'guessed' in marks and 'function' not in marks"
    linger: ==3.0.4
    severity: note
    says: Taken for nn.MaxPool2d. F.max_pool2d gives the same float graph, and an export that does not pack.
    advice: Only if the model calls F.max_pool2d, use the module in its place.
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qmodule/qmaxpool2d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
