# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 1
name: nn.MaxPool2d
summary: Max pooling, also in one dimension.
onnx: [MaxPool]
when: "'adaptive' not in marks"
operator: MaxPool
results:
  - {linger: "<3", role: keeps}
  - {when: "'function' in marks", role: untracks}
  - {role: keeps}
conditions:
  - id: plain-window
    linger: "<3"
    when: "'quantized' in marks"
    holds: ceil_mode != 1 and (dilations is None or max(dilations) == 1)
    says: A max pool may have neither ceil_mode nor dilation.
    effect: The export stops.
    advice: Use padding in place of ceil_mode, and a dilation of 1.
    alternative: MaxPool/direct
  - id: kernel
    linger: ">=3.0.9"
    platforms: [venus]
    when: "'function' not in marks"
    holds: max(kernel_shape) <= 5
    says: Each side of the kernel must be at most 5.
    effect: linger.init stops with an assertion.
    advice: Stack smaller pools; no retraining is needed.
    alternative: MaxPool/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: kernel
    linger: ">=3.0.9"
    platforms: [arcs, mars, venusa]
    when: "'function' not in marks"
    holds: max(kernel_shape) <= 12
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Stack smaller pools; no retraining is needed.
    alternative: MaxPool/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: stride
    linger: ">=3.0.9"
    when: "'function' not in marks"
    holds: all(step in [1, 2, 4] for step in strides)
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Pool in steps of 2 or 4.
    alternative: MaxPool/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: float-input
    linger: ">=3.0.9"
    when: "'quantized' not in marks and 'function' not in marks"
    says: A max pool must follow a quantized layer.
    effect: The first forward pass stops with an AttributeError.
    advice: Pool before the model, or behind its first convolution.
    alternative: MaxPool/direct
  - id: spelling
    linger: "==3.0.4"
    severity: note
    when: "'guessed' in marks and 'function' not in marks"
    says: Taken for nn.MaxPool2d. F.max_pool2d gives the same float graph, and an export that does not pack.
    advice: Write nn.MaxPool2d.
sources:
  linger/ops/linger_functional.py: ["1.1.1"]
  linger/quant/ops/qmodule/qmaxpool2d.py: ["3.0.4", "3.0.9"]
