# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: Conv2dInt
let:
  output_channels: w.shape[0]
  prefetched: options.dma_prefetch and not w.shared
  nibbles_line_up: arranged_bytes % 32 == 0
  reach: spans[0]
  spare_rows:
    value: (x.shape[2] + pads[0] + pads[2] - reach) % strides[0]
    cases:
      - {platforms: [venusa], value: "(x.shape[2] + pads[0] + pads[2] - kernel_reach) % strides[0]"}
  # On venus the executor cuts these maps itself, and leaves the others to the kernel library.
  cut_by_executor:
    value: banded and (depthwise or x.shape[2] * x.shape[3] >= 65536)
    cases:
      - {since: "3.0.10", when: banded and not (x.shared and y.shared), value: true}
  padded_map_bytes: x.shape[1] * (x.shape[2] + pads[0] + pads[2]) * (x.shape[3] + pads[1] + pads[3])
  band_count: (y.shape[2] + band - 1) // band
  buffered_bytes: prod(x.shape[1:])
  padding_moves: moves_padding and x.producer is not None
plans:
  # fits_step, banded, band, last_band
  bands:
    value: equal_bands(rows_in=x.shape[2], rows_out=y.shape[2], reach=reach, stride=strides[0], step_rows=step_rows)
    cases:
      - platforms: [venusa]
        value: >-
          full_bands(rows_in=x.shape[2], rows_out=y.shape[2], reach=kernel_reach, stride=strides[0],
          step_rows=step_rows, top_pad=pads[0] if depthwise else 0)
conditions:
  - id: dense-kernel
    platforms: [venus]
    thinker: ==3.0.5
    when: not depthwise
    where: unless depthwise
    stage: run
    holds: banded and not cut_by_executor
    shows: [x.shape]
    says: This release runs a dense convolution only on a map that the kernel library cuts into bands.
    effect: The executor reports an invalid data type, though the result is complete.
    advice: Use another release of Thinker.
    refusal: ret = 40002
    probes: {accept: {H: 36, W: 256}, reject: [{}, {C: 2, M: 2, H: 256, W: 256}]}
  - use: rounding
  - use: luna-quant
  - use: right-shift
  - use: long-shift
  - use: whole-bias
  - use: weight-buffer
    cases:
      - platforms: [arcs]
        violation: fails
        simulator_only: true
        says: The padded weights of one node must not exceed 524288 bytes.
        effect: The kernel library copies them to a buffer of that size, and crashes.
        refusal: SIGSEGV
        probes:
          given: {C: 256, H: 3, W: 3, scale_w: 4096, options: --dma_prefetch False}
          accept: {M: 226}
          reject: {M: 232}
  - use: input-buffer
    probes:
      given:
        C: 16
        W: 256
        M: 2
        kernel_shape: [2, 2]
        strides: [2, 2]
        pads: [0, 0, 0, 0]
        options: --threshold4 65536
      accept: {H: 128}
      reject: [{H: 132}, {H: 132, M: 16, group: 16}]
    cases:
      - when: buffered_bytes > 2 * limits.simulated_input_bytes
        stage: run
        holds: "False"
        effect: The kernel library copies it to a buffer of that size, and crashes.
        refusal: SIGSEGV
        probes: {reject: {H: 300}}
  - use: one-sample
  - use: int8-output
  - use: int32-bias
  - use: stored-bias
  - use: equal-groups
  - use: adjacent-bias
    probes:
      given: {before: [{op: Conv2dInt, as: first}], w: "@first.w"}
      accept: {options: --dma_prefetch False}
      reject: {}
  - use: four-bit-bias
  - use: four-bit-size
    probes:
      given: {parameter_bits: 4, scale_w: 64, kernel_shape: [1, 1], pads: [0, 0, 0, 0], options: --dma_prefetch False}
      reject: {group: 8}
    cases:
      - platforms: [venusa]
        probes:
          given: {parameter_bits: 4, scale_w: 64, group: 8, pads: [0, 0, 0, 0], options: --dma_prefetch False}
          accept: {kernel_shape: [2, 2]}
          reject: {kernel_shape: [1, 1]}
  - use: four-bit-neighbours
  - use: band-remainder
    cases:
      - {platforms: [venusa], when: not depthwise, lifted: true}
      - platforms: [venusa]
        probes:
          given: {group: 8, W: 256, kernel_shape: [2, 2], strides: [2, 2], pads: [0, 0, 0, 0]}
  - use: equal-bands
  - use: last-band
    when: banded and depthwise and dilations[0] == 1
    probes: {given: {group: 8, W: 256, kernel_shape: [5, 5], pads: [2, 2, 2, 2]}}
  # On venusa the first release drops the library's error where the convolution is dense.
  - id: dense-band-remainder
    use: band-remainder
    platforms: [venusa]
    when: banded and not depthwise
    cases: &error-dropped
      - thinker: <3.0.5
        stage: numerics
        effect: The output is left unwritten, and no error is returned.
        refusal: values differ
  - id: dense-last-band
    use: last-band
    when: banded and not depthwise
    probes:
      accept: {H: 58}
      reject:
        - {H: 57}
        - {H: 12, W: 1600, pads: [2, 2, 0, 2]}
        - {H: 40, W: 512, dilations: [4, 1]}
      guards: []
    cases: *error-dropped
  - id: dilated-bands
    use: last-band
    when: banded and depthwise and dilations[0] > 1
    where: for a dilated depthwise map that is cut into bands of rows
    holds: band * strides[0] >= pads[0] and last_band * strides[0] >= pads[2] - spare_rows
    says: The first and the last band must be no thinner than their padding.
    probes:
      given: {group: 8, W: 256, kernel_shape: [5, 5], dilations: [4, 1], pads: [2, 2, 2, 2]}
      accept: {H: 34}
      reject: [{H: 33}, {H: 21, W: 680, pads: [2, 2, 0, 2]}]
      guards: []
  - id: executor-bands
    use: equal-bands
    platforms: [venus]
    when: cut_by_executor
    stage: numerics
    holds: y.shape[2] <= band * (x.shape[2] + 1) and band * strides[0] >= max(pads[0], pads[2] - spare_rows)
    effect: Rows at the edges of the bands are wrong.
    refusal: values differ
    probes:
      given: {group: 8, W: 256, kernel_shape: [5, 5], pads: [2, 2, 2, 2]}
      accept: [{H: 36}, {H: 36, kernel_shape: [2, 5], pads: [1, 2, 1, 2]}]
      reject: [{H: 37}, {H: 35, kernel_shape: [3, 5]}]
  - use: many-bands
    violation: fails
    refusal: wrote beyond
    probes:
      given: {C: 1, M: 1, W: 680, kernel_shape: [12, 1], pads: [0, 0, 0, 0], options: --threshold4 131072}
      accept: {H: 266}
      reject: {H: 267}
  - use: dynamic-bands
  - id: banded-placement
    platforms: [venus]
    thinker: <3.0.10
    when: banded and not cut_by_executor
    where: for a dense map that is cut into bands of rows
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: The input and the output must lie in shared memory.
    effect: The kernel needs a workspace that the packer does not plan, and crashes.
    advice: Raise --threshold4, or name both tensors in -m as share-mem.
    refusal: SIGSEGV
    probes:
      given: {H: 36, W: 256}
      reject: [{options: "-m subject.out:psram"}, {options: "-m input:psram"}]
  - id: padded-map
    platforms: [venus]
    when: banded and not cut_by_executor
    where: for a dense map that is cut into bands of rows
    stage: run
    simulator_only: true
    holds: padded_map_bytes <= 262144
    shows: [padded_map_bytes]
    says: The input with its padding must not exceed 262144 bytes.
    effect: The kernel library crashes or hangs.
    advice: Use a smaller map, or fewer input channels.
    channel_count_after: fewer input channels
    refusal: SIGSEGV|timeout
    probes: {given: {C: 16, W: 126, M: 2}, accept: {H: 126}, reject: {H: 127}}
  - id: depthwise-to-psram
    platforms: [venusa]
    when: depthwise and not y.shared
    where: when depthwise with its output in PSRAM
    stage: numerics
    holds: not fits_step
    shows: [x.shape, y.memory]
    says: The map must be large enough to be cut into bands.
    effect: The output is wrong, and no error is reported.
    advice: Raise --threshold4, or name the output in -m as share-mem.
    probes:
      given: {group: 8, W: 256, options: "-m subject.out:psram"}
      accept: {H: 16}
      reject: {H: 15}
  - id: dense-to-psram
    platforms: [venusa]
    when: not depthwise and not y.shared
    where: when dense with its output in PSRAM
    stage: numerics
    holds: not fits_step or y.shape[2] <= band
    shows: [x.shape, pads, step_rows, y.memory]
    says: A map that fits one step must still fit it with its padding.
    effect: The executor expects bands that the kernel library does not cut, and the output is wrong without an error.
    advice: Raise --threshold4, or name the output in -m as share-mem.
    probes:
      given: {W: 256, options: "-m subject.out:psram"}
      accept: [{H: 30}, {H: 33}]
      reject: [{H: 31}, {H: 32}]
  - id: transposed-weights
    platforms: [venus]
    when: x.layout == 'NCWH' and w.layout == 'NCHW'
    where: behind a Transpose of height and width
    stage: numerics
    holds: area == 1
    shows: [kernel_shape]
    says: The kernel must be 1x1, because the packer transposes the weights as well.
    advice: Move the transpose behind the convolution, and swap the kernel's axes.
    probes:
      given: {before: [{op: Transpose, perm: [0, 1, 3, 2]}], pads: [0, 0, 0, 0]}
      accept: {kernel_shape: [1, 1]}
      reject: {kernel_shape: [3, 3]}
  - id: padding-behind-split
    platforms: [venus]
    when: padding_moves
    where: when the packer moves its padding into an iqPad
    stage: numerics
    before: pad-ahead
    holds: x.producer != 'Split'
    shows: [x.shape, kernel_shape]
    says: The input must not come from a Split, as that of each group does.
    effect: The packer hands every padded part to the reader of the first part.
    advice: Give each group at least as many channels as the kernel is high, or pad ahead of the layer.
    probes: {given: {group: 2}, accept: {C: 6}, reject: {C: 4}}
  - id: padding-shared-input
    platforms: [venus]
    when: padding_moves
    where: when the packer moves its padding into an iqPad
    stage: numerics
    before: pad-ahead
    violation: unknown
    holds: x.uses == 1
    shows: [x.consumers]
    says: The input should have no other reader; the packer hands the padded map, and this layer's padding, to all.
    advice: Give the layer at least as many input channels as its kernel is high.
proofs:
  - {id: dense, claim: direct}
  - {id: relu-no-bias, claim: direct, probe: {bias: null, after: [Relu]}}
  - id: odd-sizes
    claim: direct
    probe: {C: 11, M: 5, H: 13, W: 9, kernel_shape: [5, 4], strides: [2, 4], pads: [2, 0, 1, 3]}
  - id: depthwise
    claim: direct
    probe: {C: 19, M: 19, group: 19, strides: [2, 2]}
  - {id: few-channels, claim: direct, probe: {before: [{op: Conv2dInt, M: 2}]}}
  - id: dilated
    claim: direct
    platforms: [arcs, venusa]
    probe: {kernel_shape: [7, 2], dilations: [2, 4]}
  - {id: batch, claim: direct, platforms: [venus], probe: {N: 3}}
  - id: many-weights
    claim: direct
    platforms: [arcs, venusa]
    probe: {C: 64, M: 70, H: 4, W: 4, scale_w: 2048}
  - id: swapped
    claim: direct
    probe: {C: 32, M: 4, H: 4, W: 800, kernel_shape: [3, 2], scale_w: 1024}
  - {id: psram, claim: direct, probe: {options: "-m input:psram,subject.out:psram"}}
  - id: psram-bands
    claim: direct
    platforms: [venus]
    since: "3.0.10"
    probe: {H: 36, W: 256, options: "-m input:psram,subject.out:psram"}
  - {id: shared-parameters, claim: direct, probe: {options: "-m params:share-mem"}}
  - id: dynamic
    claim: direct
    probe: {H: t, strides: [2, 1], options: "-c t=8:64:8"}
  - id: dynamic-bands
    claim: direct
    platforms: [arcs, venusa]
    probe: {H: t, W: 256, strides: [2, 1], options: "-c t=37:74:37"}
  - {id: groups, claim: grouped, probe: {group: 2}}
  - id: multiplier
    claim: grouped
    probe: {C: 4, group: 4, pads: [0, 0, 0, 0], after: [Relu]}
  - id: dynamic-pieces
    claim: split
    probe: {H: t, W: 32, M: 72, kernel_shape: [1, 1], pads: [0, 0, 0, 0], options: "--threshold2 65536 -c t=8:32:8"}
  - id: pieces
    claim: split
    probe: {C: 64, M: 72, H: 4, W: 4, scale_w: 2048, options: --threshold1 32768}
  - id: tallest
    claim: direct
    probe: {C: 1, M: 1, H: MANY, W: 4, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 64}
  - id: widest
    claim: direct
    probe: {C: 1, M: 1, H: 1, W: MANY, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 64}
  - id: largest-input
    claim: direct
    probe:
      C: 8
      M: 1
      H: MOST
      W: 256
      kernel_shape: [4, 4]
      strides: [4, 4]
      pads: [0, 0, 0, 0]
      options: --threshold4 65536
  - id: largest-depthwise
    claim: direct
    probe: {C: MANY, M: MANY, group: MANY, H: 16, W: 16, strides: [2, 2], scale_w: 128, options: --threshold4 65536}
  - id: largest-output
    claim: direct
    probe:
      C: 1
      M: 32
      H: MOST
      W: 64
      kernel_shape: [1, 1]
      pads: [0, 0, 0, 0]
      scale_w: 64
      options: --threshold2 8388608
  - id: largest-shared-output
    claim: direct
    probe: {C: 1, M: 64, H: MOST, W: 32, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 64}
  - id: most-channels
    claim: direct
    probe: {C: MANY, M: 4, H: 1, W: 4, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 4096}
  - id: most-filters
    claim: direct
    probe: {M: MANY, H: 1, W: 4, kernel_shape: [1, 1], pads: [0, 0, 0, 0]}
  - id: most-depthwise
    claim: direct
    probe: {C: MANY, M: MANY, group: MANY, H: 1, W: 4, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 64}
  - id: most-weights
    claim: direct
    probe: {C: 128, M: MOST, H: 3, W: 3, scale_w: 4096, options: --dma_prefetch False}
  - id: widest-unswapped
    claim: direct
    probe: {C: 1, M: 1, H: 4, W: =MANY // 4 + 1, kernel_shape: [1, 1], pads: [0, 0, 0, 0], scale_w: 64}
