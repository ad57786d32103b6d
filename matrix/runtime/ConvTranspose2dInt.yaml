# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: ConvTranspose2dInt
let:
  output_channels: w.shape[1]
  prefetched: options.dma_prefetch and not w.shared
  step_rows: limits.band_bytes // row_bytes
  # The rows that a band shares with the next.
  overlap: ceil_div(kernel_shape[0] - 1, strides[0])
  banded:
    - platforms: [arcs]
      value: x.shape[2] + overlap > step_rows
    - value: x.shape[2] > step_rows
  band: largest_divisor(x.shape[2], min(step_rows - overlap, x.shape[2] // 2))
  spread_map_bytes: x.shape[1] * ((x.shape[2] - 1) * strides[0] + 1) * ((x.shape[3] - 1) * strides[1] + 1)
  scratch_bytes: 0 if y.shared else y.size
conditions:
  - use: rounding
  - use: luna-quant
  - use: right-shift
  - use: long-shift
  - use: weight-buffer
  - use: one-sample
  - use: stored-bias
  - use: adjacent-bias
    platforms: [arcs, venusa]
    probes:
      given: {before: [{op: ConvTranspose2dInt, as: first}], w: "@first.w"}
      accept: {options: --dma_prefetch False}
      reject: {}
  - id: eight-bit-weights
    stage: numerics
    holds: parameter_bits == 8
    says: The weights must have 8 bits.
    effect: The packer stores a byte per weight whatever the width, so the kernel reads other values.
    advice: Use 8-bit weights. For 4-bit ones, setting w_bits to 8 keeps the function.
    probes: {reject: {parameter_bits: 4}}
  - id: top-padding
    stage: numerics
    holds: pads[0] < kernel_shape[0]
    says: The top padding must be smaller than the kernel.
    advice: Use less padding and slice the result; no retraining is needed.
    probes: {accept: {pads: [1, 1, 1, 1]}, reject: {pads: [2, 1, 1, 1]}}
  - id: left-padding
    platforms: [arcs, venusa]
    stage: numerics
    holds: pads[1] < kernel_shape[1]
    says: The left padding must be smaller than the kernel.
    advice: Use less padding and slice the result; no retraining is needed.
    probes: {accept: {pads: [1, 1, 1, 1]}, reject: {pads: [1, 2, 1, 1]}}
  - id: output-padding
    stage: numerics
    violation: unknown
    holds: all(0 <= extra < stride for extra, stride in zip(output_padding, strides))
    shows: [output_padding, strides]
    says: Output padding as large as the stride was not measured.
  - id: filter
    platforms: [arcs, venusa]
    stage: run
    holds: filter_bytes * limits.out_channel_step <= limits.weight_bytes
    shows: [filter_bytes]
    says: The weights of {limits.out_channel_step} output channels must fit {limits.weight_bytes} bytes.
    effect: The kernel library divides by zero.
    advice: Use fewer input channels or a smaller kernel; needs retraining.
    refusal: SIGFPE
    probes:
      given: {H: 8, W: 8, M: 4, kernel_shape: [8, 8], strides: [1, 1], scale_w: 1024}
      accept: {C: =limits.weight_bytes // limits.out_channel_step // 64}
      reject: {C: =limits.weight_bytes // limits.out_channel_step // 64 + 1}
  - id: bands
    platforms: [arcs, venusa]
    when: banded
    where: for a map that is cut into bands of rows
    stage: run
    holds: strides != [1, 1] and band > overlap
    shows: [x.shape, strides, step_rows, band, overlap]
    says: A stride must exceed 1, and the input height must divide into equal bands that are thicker than their overlap.
    effect: The kernel library reports "split input failed".
    advice: >-
      Choose an input height with small factors, or fewer channels. With stride 1, use a Conv2d with flipped weights.
    refusal: split input failed
    probes:
      given: {C: 32, M: 2, W: =limits.band_bytes // 512, scale_w: 512}
      accept: {H: 18}
      reject: {H: 17}
  - use: dynamic-bands
    platforms: [arcs, venusa]
    holds: not x.dynamic
  - id: spread-map
    platforms: [venus]
    stage: run
    simulator_only: true
    holds: spread_map_bytes <= 65536
    shows: [spread_map_bytes]
    says: The input, spread out by the strides, must not exceed 65536 bytes.
    effect: The kernel library crashes.
    advice: Use a smaller map, or fewer input channels.
    refusal: SIGSEGV
    probes: {given: {C: 32, M: 2, W: 32, scale_w: 512}, accept: {H: 16}, reject: {H: 17}}
  - id: swapped-output-padding
    platforms: [arcs, venusa]
    when: "'swapped' in marks"
    where: on a map that the packer transposes
    stage: numerics
    holds: output_padding[0] == output_padding[1]
    shows: [output_padding]
    says: The output padding must be the same on both axes; the packer does not swap it.
    advice: Pad both axes alike and slice the result, or use a narrower map.
    probes:
      given: {C: 64, M: 2, H: 2, W: =limits.band_bytes // 128 + 8, scale_w: 512}
      accept: {output_padding: [1, 1]}
      reject: {output_padding: [1, 0]}
  - id: transposed-weights
    platforms: [venus]
    when: x.layout == 'NCWH' and w.layout == 'NCHW'
    where: behind a Transpose of height and width
    stage: numerics
    holds: kernel_shape == [1, 1]
    says: The kernel must be 1x1, because the packer transposes the weights as well.
    advice: Move the transpose behind the layer, and swap the kernel's axes.
    probes:
      given: {before: [{op: Transpose, perm: [0, 1, 3, 2]}], strides: [1, 1]}
      accept: {kernel_shape: [1, 1]}
      reject: {kernel_shape: [2, 2]}
  - use: overrun
    platforms: [venusa]
    holds: scratch_bytes <= workspace_room
    advice: Raise --threshold4, or name the output in -m as share-mem.
proofs:
  - {id: doubling, claim: direct}
  - id: overlapping
    claim: direct
    probe: {kernel_shape: [3, 3], pads: [1, 1, 1, 1], output_padding: [1, 1], after: [Relu]}
  - id: odd-sizes
    claim: direct
    probe: {C: 11, M: 5, H: 7, W: 5, kernel_shape: [5, 4], strides: [1, 4], pads: [2, 1, 0, 1]}
  - id: psram
    claim: direct
    platforms: [venusa]
    probe: {options: "-m input:psram,subject.out:psram"}
  - id: pieces
    claim: split
    probe: {H: 32, W: 32, M: 24, options: --threshold2 65536}
