# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# Limits of the kernels that the packer checks from 3.1.0 on.
conditions:
  - id: some-rounding
    platforms: [venus]
    thinker: ">=3.1.0"
    holds: has('quant_mode') or has('platform_quant')
    says: The node must carry quant_mode or platform_quant.
    advice: Export with Linger 3, which writes quant_mode.
    refusal: quant_mode|RoundMethod|NoneType
    probes: {reject: {platform_quant: null}}
  - id: stated-rounding
    platforms: [arcs, venusa]
    thinker: ">=3.1.0"
    when: has('platform')
    requires: [quant_mode]
    advice: Export with Linger 3, which writes quant_mode.
    refusal: ^AssertionError
  - id: single-sample
    thinker: ">=3.1.0"
    holds: x.shape[0] == 1
    shows: [x.shape]
    says: The batch size must be 1.
    advice: Export with a batch of 1, and run the model once per sample.
    refusal: ^AssertionError
    probes: {reject: {N: 2}}
  - id: scale-shift
    thinker: ">=3.1.0"
    holds: 1 <= scale_x * scale_w / scale_o <= 2 ** 63
    says: The output's scale must not exceed scale_x times scale_w.
    advice: Clamp the output to a wider range, so that it gets a smaller scale; needs retraining.
    refusal: ^AssertionError
    probes:
      accept: {scale_o: =scale_x * scale_w}
      reject: {scale_o: =2 * scale_x * scale_w}
  - id: padding-below-kernel
    thinker: ">=3.1.0"
    holds: all(pad < side for pad, side in zip(pads, kernel_shape + kernel_shape))
    says: Each padding must be smaller than the kernel.
    advice: Use less padding, or a larger kernel.
    refusal: ^AssertionError
    probes:
      given: {kernel_shape: [3, 3]}
      accept: {pads: [2, 2, 2, 2]}
      reject: {pads: [3, 3, 3, 3]}
  - id: shared-tensors
    thinker: ">=3.1.0"
    graph: rewritten
    holds: x.shared and all(tensor.shared for tensor in outputs)
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    advice: Raise --threshold4, or name the tensors in -m.
    refusal: ^AssertionError
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: one-memory
    thinker: ">=3.1.0"
    graph: rewritten
    holds: x.memory == y.memory
    says: Input and output must lie in the same memory.
    advice: Name both tensors or neither in -m, or use reshape.
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: no-ceil-mode
    thinker: ">=3.1.0"
    attribute: ceil_mode
    one_of: [0]
    advice: Use ceil_mode=False, with a map that the stride divides.
    refusal: ^AssertionError
  - id: table-output
    thinker: ">=3.1.0"
    holds: scale_o == 128 and o_bits in [None, 8]
    says: The output must have 8 bits and the scale 128.
    advice: Export with Linger 3.0.9 and 8-bit activations, which fixes this scale on arcs and venusa.
    refusal: ^AssertionError
    probes: {reject: {scale_o: 64}}
  - id: padded-input
    thinker: ">=3.1.0"
    consequence: true
    holds: x.dtype == 'int8' and 1 <= x.rank <= 4 and (x.rank < 4 or x.shape[0] == 1)
    shows: [x.dtype, x.shape]
    says: The input must be int8, of rank 4 at most, and at rank 4 have a batch of 1.
    advice: Pad the output of a quantized layer, one sample at a time.
    refusal: ^AssertionError
    probes: {reject: {x: "int8[2, 8, 4, 4]"}}
  - id: padded-amounts
    thinker: ">=3.1.0"
    consequence: true
    holds:
      - pads is not None
      - pads.constant
      - min(pads.values) >= 0
      - value is not None
      - value.constant
      - has('mode')
      - mode in ['constant', 'reflect', 'replicate']
      - mode != 'reflect' or all(pad < size for pad, size in zip(pads.values, x.shape + x.shape))
    shows: [pads.constant, mode]
    says: >-
      The amounts and the fill value must be constants, and no amount may be negative. The mode must be constant,
      replicate or reflect. With reflect, each amount must be less than the length of its axis.
    advice: Pass value=0 to F.pad, and fold the constants of the exported graph.
    refusal: ^AssertionError
    probes: {reject: {pads: "int64 = [0, 0, -1, 1, 0, 0, 1, 1]"}}
  - id: padded-axes
    thinker: ">=3.1.0"
    graph: rewritten
    holds: x.shape[:-2] == y.shape[:-2] and pads.size >= 4
    shows: [x.shape, y.shape]
    says: Only the last two axes may be padded.
    advice: Add channels with torch.cat.
    refusal: ^AssertionError
    probes: {reject: {pads: "int64 = [0, 1, 0, 0, 0, 1, 0, 0]"}}
  - id: padded-fill
    thinker: ">=3.1.0"
    graph: rewritten
    holds: value.values[0] == 0
    says: The fill value must be 0.
    advice: Pass value=0 to F.pad.
    refusal: ^AssertionError
    probes: {reject: {value: "int8 = [1]"}}
