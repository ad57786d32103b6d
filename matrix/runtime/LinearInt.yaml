# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LinearInt
let:
  output_channels: w.shape[0]
  prefetched: options.dma_prefetch and not w.shared
  nibbles_line_up: 2 * align(w.shape[0] * ceil_div(w.shape[1], 2), 16) == w.bytes
  scratch_bytes:
    value: max(x.size + (result_bytes if results_in_parts or not y.shared else 0), 0 if x.shared else 2 * x.size)
    cases:
      - {thinker: <3.0.10, value: 0}
      - {thinker: <3.0.7, value: "0 if y.shared else max(x.size * w.item_bytes, result_bytes) + result_bytes"}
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
    thinker: <3.0.6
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
    cases:
      - {since: "3.0.7", lifted: true}
      - {since: "3.0.10", lifted: false, advice: "Keep input and output in shared memory, with --threshold4 or -m."}
  - id: no-workspace
    platforms: [venusa]
    thinker: ==3.0.7
    stage: run
    holds: workspace_bytes > 0
    shows: [y.memory]
    says: The output must lie in PSRAM, or be so large that it is transposed in parts.
    effect: The packer reserves no workspace for the transposed input, and the kernel crashes.
    advice: Name the output in -m as psram.
    refusal: SIGSEGV
    probes: {accept: {options: "-m subject.out:psram"}, reject: {}}
  - id: input-placement
    platforms: [venusa]
    thinker: ">=3.0.7,<3.0.10"
    stage: numerics
    holds: x.shared or align(rows, 4) * row_bytes <= 65536
    shows: [x.memory, x.shape]
    says: A padded input above 65536 bytes must lie in shared memory.
    effect: The kernel copies its workspace over the input, in place of the other way round.
    advice: Raise --threshold4, or name the input in -m as share-mem.
    probes:
      given: {K: 256, scale_w: 1024, options: "-m input:psram,subject.out:psram"}
      accept: {R: 256}
      reject: {R: 257}
    cases:
      - since: "3.0.9"
        holds: x.shared
        says: The input must lie in shared memory.
        probes: {given: {}, accept: {}, reject: {options: "-m input:psram"}}
  - id: staged-result
    platforms: [venusa]
    since: "3.0.7"
    when: results_in_parts and not y.shared
    where: with an output above 65536 padded bytes in PSRAM
    stage: numerics
    holds: x.size <= result_bytes
    shows: [x.shape, y.shape]
    says: The input must not be larger than the output.
    effect: Their places in the workspace overlap.
    advice: Raise --threshold4, or name the output in -m as share-mem.
    probes:
      given: {R: 520, M: 128, scale_w: 1024, options: "-m subject.out:psram"}
      accept: {K: 128}
      reject: {K: 160}
    cases:
      - {since: "3.0.8", lifted: true}
      - since: "3.0.10"
        lifted: false
        holds: o_bits != 8 or result_bytes <= x.size
        says: An 8-bit output must not be larger than the input.
        probes: {reject: {K: 96}}
  - use: rounding
  - use: luna-quant
  - use: right-shift
    stage: run
    effect: The kernel returns an error.
    refusal: ret = (-1|30000|40000|40002)
    cases: [{platforms: [arcs, venusa], when: o_bits != 8, lifted: true}]
  - use: long-shift
  - use: whole-bias
  - id: kernel-types
    platforms: [arcs, venusa]
    stage: run
    holds: o_bits != 16 and (parameter_bits == 8 or [parameter_bits, o_bits] in [[4, 8], [32, 32]])
    shows: [parameter_bits, o_bits]
    says: The output must have 8 or 32 bits with 8-bit weights, 8 with 4-bit ones, and 32 with 32-bit ones.
    effect: The kernel returns 40002.
    advice: Use 8-bit weights, and an 8- or 32-bit output.
    refusal: ret = 40002
    probes: {accept: {o_bits: 32}, reject: [{o_bits: 16}, {parameter_bits: 4, o_bits: 32}]}
    cases:
      - platforms: [venusa]
        since: "3.0.7"
        holds: parameter_bits != 4
        says: The weights must not have 4 bits.
        advice: Use 8-bit weights. Setting w_bits to 8 keeps the function.
        probes: {accept: [{o_bits: 16}, {o_bits: 32}], reject: {parameter_bits: 4}}
      - platforms: [venusa]
        since: "3.0.9"
        holds: parameter_bits != 4 or o_bits == 8
        says: With 4-bit weights the output must have 8 bits.
        probes: {reject: {parameter_bits: 4, o_bits: 32}}
  - id: stored-width
    platforms: [arcs, venusa]
    stage: run
    violation: unknown
    holds: (parameter_bits == 32) == (w.dtype == 'int32')
    shows: [parameter_bits, w.dtype]
    says: Weights that are stored in another width than they declare were not measured.
    cases:
      - platforms: [venusa]
        since: "3.0.9"
        holds: x.dtype == 'int8' and w.dtype == 'int8' and parameter_bits <= 8
        shows: [x.dtype, w.dtype, parameter_bits]
        says: Inputs and weights of 32 bits were not measured.
  - use: int32-bias
    cases:
      - platforms: [venus]
        stage: run
        says: >-
          The bias must be int32; the sums take its width, and the workspace is planned for less than the kernel asks.
        refusal: ret = (-1|4003)
  - use: stored-bias
  - use: adjacent-bias
    probes:
      given: {before: [{op: LinearInt, as: first, K: 16}], w: "@first.w"}
      accept: {options: --dma_prefetch False}
      reject: {}
  - use: four-bit-bias
    cases: [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - use: four-bit-size
    probes:
      given: {parameter_bits: 4, scale_w: 64, options: --dma_prefetch False}
      accept: {K: 32}
      reject: {K: 31}
    cases: [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - use: four-bit-neighbours
    cases: [{platforms: [venusa], thinker: <3.0.9, lifted: true}]
  - id: four-bit-weights
    platforms: [venusa]
    thinker: <3.0.6
    stage: numerics
    writes_astray: true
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
    writes_astray: true
    holds: y.shared and part_rows == rows
    shows: [y.memory, x.shape]
    says: The output must lie in shared memory, and the input must fit {limits.matrix_left_bytes} bytes.
    effect: The kernel moves one byte per element, so most values are wrong.
    advice: Raise --threshold4 and use fewer rows, or use an 8-bit output.
    probes:
      given: {o_bits: 32}
      reject: [{options: "-m subject.out:psram"}, {R: 300, K: 256}]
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
  - {id: one-row, claim: direct, cases: &staged [{platforms: [venusa], thinker: ==3.0.7, lifted: true}]}
  - {id: odd-sizes, claim: direct, probe: {K: 77, M: 3, bias: null}, cases: *staged}
  - id: large
    claim: direct
    probe: {K: 700, M: 130, scale_w: 2048}
    cases:
      - {platforms: [venusa], thinker: ==3.0.7, probe: {R: 300, M: 250}}
      - {platforms: [venusa], since: "3.0.10", probe: {K: 700, M: 88, scale_w: 2048}}
  - id: rows
    claim: direct
    probe: {x: "int8[3, 100, K]", K: 250, M: 9, scale_w: 1024}
    cases: [{platforms: [venusa], thinker: <3.0.8, lifted: true}]
  - id: psram
    claim: direct
    probe: {R: 4, options: "-m input:psram,subject.out:psram"}
    cases:
      - platforms: [venusa]
        thinker: <3.0.7
        probe: {R: 4, workspace: 512, options: "-m input:psram,subject.out:psram"}
      - platforms: [venusa]
        thinker: ==3.0.9
        probe: {R: 4, options: "-m subject.out:psram"}
  - id: dynamic
    claim: direct
    probe: {x: "int8[1, 't', K]", options: "-c t=8:64:8"}
    cases:
      - {platforms: [venusa], thinker: <3.0.8, lifted: true}
      - {platforms: [venusa], since: "3.0.10", lifted: true}
  - id: pieces
    claim: split
    probe: {K: 512, M: 200, scale_w: 1024, options: --threshold3 65536}
    cases:
      - platforms: [venusa]
        thinker: ==3.0.7
        probe: {K: 512, M: 200, scale_w: 1024, options: --threshold3 65536 --threshold4 1}
  - id: row-pieces
    claim: split
    platforms: [venusa]
    since: "3.0.10"
    probe: {R: 130, K: 512, M: 130, scale_w: 1024, options: --threshold3 65536}
  - {id: most-rows, claim: direct, probe: {R: MANY, K: 4, M: 4, scale_w: 128}}
  - id: most-batches
    claim: direct
    probe: {x: "int8[MANY, 1, K]", K: 4, M: 4, scale_w: 128}
  - {id: most-inputs, claim: direct, probe: {K: MANY, M: 8, scale_w: 8192}}
  - {id: most-outputs, claim: direct, probe: {K: 4, M: MANY, scale_w: 128}}
  - {id: most-weights, claim: direct, probe: {K: 1024, M: MOST, scale_w: 2048}}
  - id: most-stored-weights
    claim: direct
    probe: {K: 1024, M: MOST, scale_w: 2048, options: --dma_prefetch False --threshold3 8388608}
  - id: largest-input
    claim: direct
    probe: {R: MOST, K: 256, M: 4, scale_w: 1024, bias: null}
  - id: largest-output
    claim: direct
    probe: {R: MOST, K: 4, M: 256, scale_w: 128, bias: null}
  - id: most-scalars
    claim: direct
    probe: {R: MANY, K: 1, M: 1, scale_w: 64, o_bits: 32, scale_o: 2048}
