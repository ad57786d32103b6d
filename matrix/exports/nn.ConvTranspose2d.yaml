# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: nn.ConvTranspose2d
summary: 2-D transposed convolution, with a batch norm behind it if linger.trace_layers fuses one.
onnx: [ConvTranspose]
when: w.rank == 4
operator: ConvTranspose2dInt
only_in_float: true
results:
  - linger: <3
    becomes: ConvTranspose2dInt
    parameters: [int8, int32]
  - when: "'guessed' in marks or 'function' not in marks"
    becomes: QConvTranspose2d
    parameters: [int8, int32]
conditions:
  - id: kernel
    linger: <3
    holds: all(step not in [2, 4] or step <= size <= 5 for size, step in zip(kernel_shape, strides))
    says: With a stride of 2 or 4, the kernel must be at least the stride and at most 5.
    effect: linger.init stops with an assertion.
    advice: Use kernel 2 or 4 with stride 2; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: kernel
    platforms: [venus]
    linger: ">=3.0.9"
    holds: max(kernel_shape) <= 5
    source: linger/quant/ops/qmodule/qmodule.py
    says: Each side of the kernel must be at most 5.
    effect: linger.init stops with an assertion.
    advice: Use a smaller kernel and then a convolution; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: kernel
    platforms: [arcs, mars, venusa]
    linger: ">=3.0.9"
    holds: max(kernel_shape) <= 12
    source: linger/quant/ops/qmodule/qmodule.py
    also_of: [nn.ConvTranspose1d]
    says: Each side of the kernel must be at most 12.
    effect: linger.init stops with an assertion.
    advice: Use a smaller kernel and then a convolution; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: stride
    linger: ">=3.0.9"
    holds: all(step in [1, 2, 4] for step in strides)
    source: linger/quant/ops/qmodule/qmodule.py
    also_of: [nn.ConvTranspose1d]
    says: Each stride must be 1, 2 or 4.
    effect: linger.init stops with an assertion.
    advice: Upsample in steps of 2; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: padding
    platforms: [venus]
    linger: ">=3.0.9"
    holds: max(pads) <= 4
    source: linger/quant/ops/qmodule/qmodule.py
    says: The padding must be at most 4.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: ConvTranspose2dInt/direct
  - id: padding
    platforms: [arcs, mars, venusa]
    linger: ">=3.0.9"
    holds: max(pads) <= 11
    source: linger/quant/ops/qmodule/qmodule.py
    also_of: [nn.ConvTranspose1d]
    says: The padding must be at most 11.
    effect: linger.init stops with an assertion.
    advice: Use less padding, or a smaller dilation.
    alternative: ConvTranspose2dInt/direct
  - id: batch-norm
    when: "'batch-norm' in marks"
    linger: ==3.0.4
    source: linger/quant/ops/qmodule/qconvtransposebn2d.py
    says: A transposed convolution with a fused batch norm cannot be exported.
    effect: The export stops with a TypeError.
    advice: Drop the batch norm, or put it behind the activation; needs retraining.
    alternative: ConvTranspose2dInt/direct
  - id: batch-norm
    when: "'batch-norm' in marks"
    linger: ">=3.0.9"
    holds: w.shape[1] * group in [1, w.shape[0]]
    source: linger/initialize.py
    also_of: [nn.ConvTranspose1d]
    says: To fuse a batch norm, the layer must have as many outputs as inputs.
    effect: Loading the float checkpoint after linger.init stops with a size mismatch.
    advice: Fold the batch norm into the weights yourself before linger.init, and drop it.
    alternative: ConvTranspose2dInt/direct
  - id: batch-norm-axis
    when: "'batch-norm' in marks and w.shape[1] * group == w.shape[0] and w.shape[1] > 1"
    stage: numerics
    linger: ">=3.0.9"
    source: linger/initialize.py
    also_of: [nn.ConvTranspose1d]
    says: Linger folds a checkpoint's batch norm along the input channels of this layer, and not along its outputs.
    effect: The layer computes another function, in silence.
    advice: &fold Fold the batch norm into the weights yourself before linger.init, and drop it.
    alternative: ConvTranspose2dInt/direct
  - id: batch-norm-dilation
    when: "'batch-norm' in marks and any(step > 1 and size > 1 for step, size in zip(dilations, kernel_shape))"
    stage: numerics
    linger: ">=3.0.9"
    source: linger/layer_tracer.py
    also_of: [nn.ConvTranspose1d]
    says: trace_layers drops the dilation of a transposed convolution when it fuses a batch norm into it.
    effect: The result has other values and another size.
    advice: *fold
    alternative: ConvTranspose2dInt/direct
sources:
  linger/ops/convtranspose_int.py: ["1.1.1"]
  linger/quant/ops/qmodule/qconvtranspose2d.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
