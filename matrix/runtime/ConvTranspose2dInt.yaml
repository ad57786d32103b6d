# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: ConvTranspose2dInt
let:
  output_channels: w.shape[1]
  prefetched: options.dma_prefetch and not w.shared
  # The rows that a band shares with the next.
  overlap: ceil_div(kernel_shape[0] - 1, strides[0])
  banded:
    value: x.shape[2] > step_rows
    cases:
      - {platforms: [arcs], value: "x.shape[2] + overlap > step_rows"}
  band: largest_divisor(x.shape[2], min(step_rows - overlap, x.shape[2] // 2))
  spread_map_bytes: x.shape[1] * ((x.shape[2] - 1) * strides[0] + 1) * ((x.shape[3] - 1) * strides[1] + 1)
  band_count: x.shape[2] // max(cut_rows, 1)
  buffered_bytes: x.shape[1] * ((x.shape[2] - 1) * strides[0] + 1) * x.shape[3] * strides[1]
  scratch_bytes:
    value: y.size
    cases:
      - {since: "3.0.6", value: "min(y.size, limits.output_bytes)"}
      - {when: y.shared, value: 0}
plans:
  # cut_rows, cut_reach: the bands in which the executor of venusa makes an output that lies in PSRAM.
  psram_cut: >-
    spread_cut(rows_in=x.shape[2], out=y.shape, kernel_rows=kernel_shape[0], stride=strides[0], pads=pads,
    extra_rows=output_padding[0], step_rows=step_rows, limit=limits.output_bytes)
conditions:
  - use: rounding
  - use: luna-quant
  - use: right-shift
  - use: long-shift
  - use: whole-bias
  - use: weight-buffer
  - use: input-buffer
    says: The input, spread out by the strides, must not exceed {limits.simulated_input_bytes} bytes.
    advice: Slice the input channels into two layers and add their results, or use a smaller map.
    probes: {given: {C: 32, M: 2, W: 32}, accept: {H: 128}, reject: {H: 136}}
    cases:
      - when: buffered_bytes > 2 * limits.simulated_input_bytes
        stage: run
        holds: "False"
        effect: The kernel library copies it to a buffer of that size, and crashes.
        refusal: SIGSEGV
        probes: {reject: {H: 264}}
  - use: one-sample
  - use: int8-output
    since: "3.0.10"
  - use: stored-bias
  - id: group-bias
    thinker: ">=3.0.5,<3.1.0"
    when: grouped and bias is not None
    where: with groups
    stage: numerics
    before: divide-groups
    holds: w.shape[0] == w.shape[1] * group
    shows: [x.shape, y.shape]
    says: The layer must have as many outputs as inputs.
    effect: The packer divides the bias by the input channels of a group, so the outputs get wrong biases.
    advice: Use groups=1. Spreading the weights over a dense kernel with zeros keeps the function.
    probes: {given: {group: 2}, reject: [{M: 16}, {M: 4}]}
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
    channel_count_after: fewer input channels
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
    channel_count_after: fewer channels
    refusal: split input failed|ret = -1
    probes:
      given: {C: 32, M: 2, W: =limits.band_bytes // 512, scale_w: 512}
      accept: {H: 18}
      reject: [{H: 17}, {H: 20, strides: [1, 1]}]
  - id: bands-to-psram
    platforms: [venusa]
    since: "3.0.6"
    when: not y.shared
    where: with its output in PSRAM
    stage: run
    holds: >-
      strides != [1, 1] and cut_reach >= kernel_shape[0] and cut_rows + overlap <= step_rows
      and (cut_rows == x.shape[2] or pads[2] < kernel_shape[0] + output_padding[0])
    shows: [x.shape, strides, pads, cut_rows, step_rows]
    says: >-
      A stride must exceed 1, and the input height must divide into equal bands that are as high as the kernel once
      spread out, and fit one step with their overlap.
    effect: The executor reports "deconv input split invalid".
    advice: Raise --threshold4, or name the output in -m as share-mem.
    refusal: split invalid|ret = -1
    probes:
      given: {M: 16, W: 64, options: "-m subject.out:psram"}
      accept: [{H: 18}, {C: 64, M: 2, H: 15, scale_w: 512}]
      reject:
        - {strides: [1, 1]}
        - {H: 19}
        - {C: 64, M: 2, H: 16, scale_w: 512}
        - {H: 18, pads: [0, 0, 2, 0]}
  - id: dynamic-psram
    platforms: [venusa]
    since: "3.0.6"
    stage: run
    violation: unknown
    holds: y.shared or not x.dynamic
    shows: [x.shape, y.memory]
    says: An output in PSRAM can be cut into bands at some sizes only, and just the largest was judged.
    advice: Check each size that you use with --input-shape, or name the output in -m as share-mem.
  - id: staged-output
    platforms: [venusa]
    thinker: <3.1.0
    stage: run
    holds: y.shared or not w.shared
    shows: [y.memory, w.memory]
    says: With the weights in shared memory, the output must lie there too.
    effect: The kernel needs a workspace that the packer does not plan, and crashes.
    advice: Raise --threshold4, or name the output in -m as share-mem.
    refusal: SIGSEGV
    probes:
      accept: {options: "-m params:share-mem"}
      reject: {options: "-m params:share-mem,subject.out:psram"}
  - use: many-bands
    since: "3.0.6"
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
    channel_count_after: fewer input channels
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
  - id: groups
    claim: grouped
    thinker: ">=3.0.5,<3.1.0"
    probe: {group: 2, after: [Relu]}
  - id: pieces
    claim: split
    probe: {H: 32, W: 32, M: 24, options: --threshold2 65536}
  - {id: tallest, claim: direct, probe: {C: 1, M: 1, H: MANY, W: 2, scale_w: 64}}
  - {id: widest, claim: direct, probe: {C: 1, M: 1, H: 2, W: MANY, scale_w: 64}}
  - {id: largest-input, claim: direct, probe: {C: 64, M: 1, H: MANY, W: 64}}
  - {id: largest-output, claim: direct, probe: {M: 128, H: MANY, W: 64}}
  - id: most-channels
    claim: direct
    probe: {C: MANY, M: 2, H: 2, W: 2, scale_w: 4096}
  - {id: most-filters, claim: direct, probe: {M: MANY, H: 2, W: 2}}
  - id: most-weights
    claim: direct
    probe: {C: 128, M: MOST, H: 2, W: 2, scale_w: 2048}
  - id: widest-unswapped
    claim: direct
    probe: {C: 1, M: 1, H: 4, W: =MANY // 32 + 1, scale_w: 64}
  - id: largest-psram-output
    claim: direct
    probe: {M: 32, H: =MANY // 256 + 3, W: 128, options: --threshold2 8388608 --threshold4 65536}
