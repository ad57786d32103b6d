# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
conditions:
  - id: input
    consequence: true
    tensor: x
    dtype: [int8]
    rank: 4
    advice: Feed it an 8-bit quantized map of batch, channels, height and width.
    refusal: must be int8|^AssertionError in \w+\.py:infer_tensor$
  - id: weights
    consequence: true
    tensor: w
    dtype: [int8]
    constant: true
    advice: Use 8-bit weights that are parameters of the layer, not computed at run time.
    refusal: must be int8|^AssertionError in \w+\.py:infer_tensor$
  - id: bias
    consequence: true
    tensor: bias
    dtype: [int16, int32]
    advice: Let Linger quantize the bias to 32 bits.
    refusal: "[Bb]ias data type"
  - id: attributes
    requires: [group, kernel_shape, pads, strides, dilations]
    advice: Write each attribute out, as Linger does; the packer knows no ONNX defaults.
    refusal: Missing required attribute
  - id: stride
    attribute: strides
    one_of: [1, 2, 4]
    length: 2
    advice: Use stride 1, 2 or 4, or stride 1 followed by a pool; needs retraining.
    refusal: Stride width exceeds|stride_h .* exceed limit
    probes: {given: {kernel_shape: [5, 5]}}
  - id: kernel-covers-stride
    holds: all(side >= step for side, step in zip(kernel_shape, strides))
    says: The kernel must be at least as large as the stride.
    advice: Use a kernel as large as the stride. Zero-padding the weights to that size keeps the function.
    refusal: Kernel size must be >= stride|stride.* do not match
    probes:
      given: {strides: [2, 2], pads: [0, 0, 0, 0]}
      accept: {kernel_shape: [2, 2]}
      reject: {kernel_shape: [1, 1]}
  - id: padding
    attribute: pads
    min: 0
    max: 4
    length: 4
    advice: Use less padding.
    refusal: Pad exceeds limit for venus platform
    probes: {given: {kernel_shape: [5, 5]}}
    cases:
      - platforms: [arcs, venusa]
        max: 11
        refusal: Pad exceeds limit for arcs/venusA platform
        probes: {given: {kernel_shape: [12, 12]}}
  - id: padding-within-kernel
    holds: all(pad <= side for pad, side in zip(pads, kernel_shape + kernel_shape))
    says: No padding may be larger than the kernel.
    advice: Use less padding, or a larger kernel.
    refusal: Pad \w+ exceeds kernel|pad_h .*do not match
    probes:
      given: {kernel_shape: [3, 3]}
      accept: {pads: [3, 3, 3, 3]}
      reject: {pads: [4, 4, 4, 4]}
    cases:
      - since: "3.1.0"
        holds: all(pad < side for pad, side in zip(pads, kernel_shape + kernel_shape))
        says: Each padding must be smaller than the kernel.
        refusal: ^AssertionError
        probes: {accept: {pads: [2, 2, 2, 2]}, reject: {pads: [3, 3, 3, 3]}}
  - id: kernel-byte
    attribute: kernel_shape
    max: 255
    advice: Pool in two steps.
    refusal: in Pool.py:serialize
    probes:
      given: {C: 2, H: 2, strides: [1, 1]}
      accept: {kernel_shape: [2, 255], W: 255}
      reject: {kernel_shape: [2, 256], W: 256}
  - id: pool-layout
    when: max(kernel_shape) <= limits.pool_any_size_kernel
    before: swap-layout
    holds: min(layout_row_bytes, layout_column_bytes) <= limits.band_bytes
    says: A band of rows or of columns, with all its channels, must fit {limits.band_bytes} bytes.
    advice: Use fewer channels, or a smaller map.
    channel_count_after: fewer channels
    refusal: Unsupported data size
    probes:
      given: {C: 64, kernel_shape: [4, 4], strides: [4, 4], W: =limits.band_bytes // 256 + 4}
      accept: {H: 4}
      reject: {H: =limits.band_bytes // 256 + 4}
  - id: fixed-channels
    holds: not is_dynamic(x.shape[1])
    shows: [x.shape]
    says: The number of input channels must not be dynamic.
    advice: Keep the dynamic axis as height, width or time.
    refusal: Check fail
  - id: ceil-mode-value
    thinker: <3.1.0
    attribute: ceil_mode
    one_of: [0, 1]
    advice: Export again.
    refusal: not a valid CeilMode
  - id: equal-groups
    when: grouped
    where: with groups
    stage: numerics
    graph: loaded
    violation: unknown
    holds: w.shape[0] % group == 0
    shows: [w.shape, group]
    says: The groups must divide the output channels, as ONNX demands; the packer drops the rest.
    advice: Export again.
  - id: dynamic-pieces
    when: "'never-whole' in marks"
    where: where it is split and an iqCat joins its pieces with others
    graph: marked
    holds: not any(is_dynamic(size) for size in y.shape[1:])
    shows: [y.shape]
    says: The output must have a fixed size; the packer crashes as it counts operations.
    advice: Raise --threshold1 and --threshold2, use fewer channels in each group, or export at a fixed size.
    channel_count_after: fewer channels
    refusal: TypeError in \w+.py:flops_counter
