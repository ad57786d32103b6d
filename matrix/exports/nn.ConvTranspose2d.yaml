# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 1
name: nn.ConvTranspose2d
summary: 2-D transposed convolution, with a batch norm behind it if linger.trace_layers fuses one.
onnx: [ConvTranspose]
when: w.rank == 4
operator: ConvTranspose2dInt
only_in_float: true
results:
  - {linger: "<3", becomes: ConvTranspose2dInt, parameters: [int8, int32]}
  - {becomes: QConvTranspose2d, parameters: [int8, int32]}
conditions:
  - id: kernel
    linger: "<3"
    holds: all(step not in [2, 4] or step <= size <= 5 for size, step in zip(kernel_shape, strides))
    says: With a stride of 2 or 4, the kernel must be at least the stride and at most 5.
    effect: linger.init stops with an assertion.
    advice: Use kernel 2 or 4 with stride 2; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: kernel
    linger: ">=3.0.9"
    platforms: [venus]
    holds: max(kernel_shape) <= 5
    says: Each side of the kernel must be at most 5.
    effect: linger.init stops with an assertion.
    advice: Use a smaller kernel and then a convolution; needs retraining.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: kernel
    linger: ">=3.0.9"
    platforms: [arcs, mars, venusa]
    holds: max(kernel_shape) <= 12
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Use a smaller kernel and then a convolution; needs retraining.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: stride
    linger: ">=3.0.9"
    holds: all(step in [1, 2, 4] for step in strides)
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Upsample in steps of 2; needs retraining.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: padding
    linger: ">=3.0.9"
    platforms: [venus]
    holds: max(pads) <= 4
    says: The padding must be at most 4.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: padding
    linger: ">=3.0.9"
    platforms: [arcs, mars, venusa]
    holds: max(pads) <= 11
    says: The padding must be at most 11.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qmodule.py
  - id: batch-norm
    linger: "==3.0.4"
    when: "'batch-norm' in marks"
    says: A transposed convolution with a fused batch norm cannot be exported.
    effect: The export stops with a TypeError.
    advice: Drop the batch norm, or put it behind the activation; needs retraining.
    alternative: ConvTranspose2dInt/direct
    source: linger/quant/ops/qmodule/qconvtransposebn2d.py
  - id: batch-norm
    linger: ">=3.0.9"
    when: "'batch-norm' in marks"
    holds: w.shape[1] * group in [1, w.shape[0]]
    says: To fuse a batch norm, the layer must have as many outputs as inputs.
    effect: Loading the float checkpoint after linger.init stops with a size mismatch.
    advice: Fold the batch norm into the weights yourself before linger.init, and drop it.
    alternative: ConvTranspose2dInt/direct
    source: linger/initialize.py
sources:
  linger/ops/convtranspose_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qconvtranspose2d.py: ["3.0.4", "3.0.9"]
