# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: LinearInt
let:
  output_channels: w.shape[0]
  prefetched: options.dma_prefetch and not w.shared
  nibbles_line_up: 2 * align(w.shape[0] * ceil_div(w.shape[1], 2), 16) == w.bytes
  scratch_bytes: 0 if y.shared else max(x.size * w.item_bytes, y.size * y.item_bytes) + y.size * y.item_bytes
conditions:
  - id: rank
    platforms: [arcs, venusa]
    stage: run
    holds: x.rank <= 3
    says: &rank The input must have at most 3 dimensions.
    effect: The kernel returns 40002.
    advice: &reshape Reshape the input to rows x features, and the result back; no retraining is needed.
    refusal: ret = 40002
    probes: &ranks {accept: {x: "int8[1, 1, K]"}, reject: {x: "int8[1, 1, 1, K]"}}
  - id: venus-rank
    platforms: [venus]
    stage: numerics
    holds: x.rank <= 3
    says: *rank
    effect: The output has the wrong shape and values.
    advice: *reshape
    probes: *ranks
  - id: input-length
    platforms: [venus]
    stage: run
    holds: 4 * row_bytes <= limits.matrix_right_bytes
    shows: [w.shape]
    says: >-
      The layer must have at most 8192 input features, so that four outputs' weights fit {limits.matrix_right_bytes}
      bytes.
    effect: The kernel tries four billion ways to split the weights, which takes half a minute on a PC.
    advice: Pool before flattening; or slice the features over two layers and add the results.
    refusal: timeout
    probes: {given: {M: 2, scale_w: 4096}, accept: {K: 8192}, reject: {K: 8193}}
  - id: one-row
    platforms: [venusa]
    when: y.shared
    where: with the output in shared memory
    stage: numerics
    simulator_only: true
    holds: rows == 1 or w.shape[0] == 1
    shows: [x.shape]
    says: The input must have a single row.
    effect: The result is transposed in place, and comes out scrambled.
    advice: Use a 1x1 Conv2d over the rows; the weights carry over.
    alternative: Conv2dInt/direct
    probes: {reject: {R: 2}}
  - use: overrun
    platforms: [venusa]
    holds: scratch_bytes <= workspace_room
    advice: Keep the output in shared memory; for several rows use a 1x1 Conv2d, whose weights carry over.
  - use: rounding
  - use: luna-quant
  - use: right-shift
    platforms: [venus]
    stage: run
    effect: The kernel returns -1.
    refusal: ret = -1
  - use: right-shift
    platforms: [arcs, venusa]
    when: o_bits == 8
    where: with an 8-bit output
    stage: run
    effect: The kernel returns 40000.
    refusal: ret = 40000
  - use: long-shift
  - id: kernel-types
    platforms: [arcs, venusa]
    stage: run
    holds: o_bits != 16 and (parameter_bits == 8 or [parameter_bits, o_bits] in [[4, 8], [32, 32]])
    shows: [parameter_bits, o_bits]
    says: Weights and output must have 8 and 8, 8 and 32, 4 and 8, or 32 and 32 bits.
    effect: The kernel returns 40002.
    advice: Use 8-bit weights, and an 8- or 32-bit output.
    refusal: ret = 40002
    probes: {accept: {o_bits: 32}, reject: {o_bits: 16}}
  - id: stored-width
    platforms: [arcs, venusa]
    stage: run
    violation: unknown
    holds: (parameter_bits == 32) == (w.dtype == 'int32')
    shows: [parameter_bits, w.dtype]
    says: Weights that are stored in another width than they declare were not measured.
  - use: int32-bias
    platforms: [arcs, venusa]
  - use: int32-bias
    platforms: [venus]
    stage: run
    says: The bias must be int32; the sums take its width, and the workspace is planned for less than the kernel asks.
    refusal: ret = -1
  - use: stored-bias
  - use: adjacent-bias
    probes:
      given: {before: [{op: LinearInt, as: first, K: 16}], w: "@first.w"}
      accept: {options: --dma_prefetch False}
      reject: {}
  - use: four-bit-bias
    platforms: [arcs]
  - use: four-bit-size
    platforms: [arcs]
    probes:
      given: {parameter_bits: 4, scale_w: 64, options: --dma_prefetch False}
      accept: {K: 32}
      reject: {K: 31}
  - use: four-bit-neighbours
    platforms: [arcs]
  - id: four-bit-weights
    platforms: [venusa]
    stage: numerics
    holds: parameter_bits != 4
    says: The weights must not have 4 bits.
    effect: The kernel widens the input to 32 bits and then reads it as 8, so the values are wrong.
    advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
    probes: {given: {bias: null, scale_w: 64}, reject: {parameter_bits: 4}}
  - id: four-bit-values
    platforms: [venus]
    when: parameter_bits == 4
    where: with 4-bit weights
    stage: numerics
    graph: loaded
    holds: min(w.values) >= -8 and max(w.values) <= 7
    shows: [min(w.values), max(w.values)]
    says: The stored weights must lie in -8 to 7.
    effect: Training clamped them and the chip does not, so the two disagree.
    advice: Export with a newer Linger, or clamp the stored weights; no retraining is needed.
    probes: {given: {parameter_bits: 4, scale_w: 64}, reject: {w: "const int8[M, K] ~ 11"}}
  - id: wide-output
    platforms: [venus]
    when: o_bits != 8
    where: with a 16- or 32-bit output
    stage: numerics
    holds: y.shared and part_rows == rows
    shows: [y.memory, x.shape]
    says: The output must lie in shared memory, and the input must fit {limits.matrix_left_bytes} bytes.
    effect: The kernel moves one byte per element, so most values are wrong.
    advice: Raise --threshold4 and use fewer rows, or use an 8-bit output.
    probes: {given: {o_bits: 32}, reject: {options: "-m subject.out:psram"}}
  - id: staged-in-input
    platforms: [venus]
    when: bias is not None and x.shared and not y.shared
    where: with a bias and only the output in PSRAM
    stage: numerics
    violation: unknown
    holds: >-
      x.uses == 1 and not x.is_output and x.producer not in ['Reshape', 'Squeeze', 'Unsqueeze']
      and w.shape[0] <= w.shape[1]
    shows: [w.shape, x.uses]
    says: The kernel builds its result in the input's buffer, which must be large enough and not needed again.
    advice: Place both tensors in one memory, with --threshold4 or -m.
proofs:
  - {id: one-row, claim: direct}
  - {id: odd-sizes, claim: direct, probe: {K: 77, M: 3, bias: null}}
  - {id: large, claim: direct, probe: {K: 700, M: 130, scale_w: 2048}}
  - id: rows
    claim: direct
    platforms: [venus, arcs]
    probe: {x: "int8[3, 100, K]", K: 250, M: 9, scale_w: 1024}
  - id: psram
    claim: direct
    probe: {R: 4, options: "-m input:psram,subject.out:psram"}
  - id: dynamic
    claim: direct
    platforms: [venus, arcs]
    probe: {x: "int8[1, 't', K]", options: "-c t=8:64:8"}
  - id: pieces
    claim: split
    probe: {K: 512, M: 200, scale_w: 1024, options: --threshold3 65536}
