# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: MaxPool
let:
  reach: kernel_shape[0]
  # The library pads a row to a multiple that doubles with every second step of the stride.
  step_row_bytes: >-
    align(x.shape[1], limits.depthwise_in_step) * align(x.shape[3], limits.row_step * 2 ** (min(strides[1], 48) // 2))
  step_rows: limits.depthwise_band_bytes // step_row_bytes
  spare_rows: (x.shape[2] + pads[0] + pads[2] - reach) % strides[0]
  # On venusa an output in PSRAM is made a few channels at a time.
  in_channel_runs: not y.shared and prod(y.shape[1:]) > workspace_bytes
  scratch_bytes: x.shape[1] * x.shape[3] * ((band - 1) * strides[0] + reach) if banded else 0
plans:
  bands:
    value: equal_bands(rows_in=x.shape[2], rows_out=y.shape[2], reach=reach, stride=strides[0], step_rows=step_rows)
    cases:
      - platforms: [venusa]
        value: >-
          full_bands(rows_in=0 if in_channel_runs else x.shape[2], rows_out=y.shape[2], reach=reach, stride=strides[0],
          step_rows=step_rows, top_pad=pads[0])
conditions:
  - id: ceil-mode
    when: ceil_mode != 0 and x.shape == x.true_shape
    where: with ceil_mode
    stage: numerics
    graph: loaded
    holds: y.shape == y.true_shape
    says: The windows must cover the input exactly; the packer ignores ceil_mode.
    effect: The last row or column is missing from the output.
    advice: Add bottom and right padding in its place; no retraining is needed.
    refusal: values where
    probes:
      given: {kernel_shape: [3, 3], ceil_mode: 1}
      accept: {pads: [0, 0, 1, 1]}
      reject: {}
  - id: dilation
    stage: numerics
    graph: loaded
    holds: all(gap == 1 or size == 1 for gap, size in zip(dilations, kernel_shape))
    shows: [dilations]
    says: The pool must not be dilated; the packer ignores dilations.
    advice: Use a plain window; needs retraining.
    probes: {reject: {dilations: [2, 2]}}
  - id: output-placement
    platforms: [arcs]
    stage: run
    holds: y.shared
    shows: [y.memory]
    says: The output must lie in shared memory.
    effect: The kernel returns 40002.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    refusal: ret = 40002
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: input-placement
    platforms: [arcs]
    stage: numerics
    holds: x.shared
    shows: [x.memory]
    says: The input must lie in shared memory.
    effect: The packer plans no workspace to copy it to, so the kernel writes over another tensor or computes nothing.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    probes: {reject: {options: "-m anchor.out:psram"}}
  - id: comes-first
    platforms: [arcs]
    when: y.shared
    stage: run
    holds: operands_before >= 3
    says: A layer with weights, a second input or a workspace must run before the pool.
    effect: The kernel follows a pointer that only such a layer sets, and crashes unless the stack happens to be clean.
    advice: Put a Reshape that changes nothing ahead of the pool; no retraining is needed.
    refusal: SIGSEGV
    probes:
      given: {after: [Conv2dInt]}
      accept: {before: [Conv2dInt]}
      reject: [{}, {before: [Relu]}]
    sources: [{thinker: "3.0.10", file: executor/core/ops/maxpool.c}]
  - id: stranded-window
    since: "3.0.7"
    when: "'stranded' in marks"
    where: between layers that run with height and width swapped
    stage: numerics
    holds: kernel_shape == kernel_shape[::-1] and strides == strides[::-1] and pads[::2] == pads[1::2]
    shows: [kernel_shape, strides, pads]
    says: The window must be the same on both axes; the packer leaves the map swapped, and the window as it is.
    advice: Use a square window, or a narrower map.
    probes:
      given:
        before: [{op: Conv2dInt, H: 8, W: =limits.band_bytes // 24 + 8, M: 8}]
        after:
          - &wide {op: Conv2dInt, M: 8}
          - {op: MaxPool, kernel_shape: [1, 1], strides: [1, 1]}
          - *wide
        kernel_shape: [2, 2]
        strides: [1, 1]
      reject:
        - {kernel_shape: [1, 3], pads: [0, 1, 0, 1]}
        - {strides: [2, 1]}
        - {pads: [0, 0, 0, 1]}
    sources: [{thinker: "3.0.10", file: tools/tpacker/graph_optimizer/layout_convert.py}]
  - id: long-stride
    stage: run
    violation: unknown
    holds: strides[1] <= 48 and (max(strides) <= 4 or not banded)
    shows: [strides]
    says: Strides above 4 on a map that is cut into bands, and strides above 48, were not measured.
    advice: If the window spans the map, set the stride to 1; that keeps the function.
  - id: unchecked-window
    since: "3.0.5"
    when: not slides
    where: with a side that spans the whole map
    stage: run
    violation: unknown
    holds: >-
      all(step <= side for step, side in zip(strides, kernel_shape))
      and all(pad <= side for pad, side in zip(pads, kernel_shape + kernel_shape))
    shows: [kernel_shape, strides, pads]
    says: Strides and padding larger than the kernel, which the packer lets through here, were not measured.
    advice: Along a side that spans the map, stride 1 keeps the function.
  - use: band-remainder
  - use: equal-bands
  - use: last-band
  - id: executor-bands
    use: equal-bands
    platforms: [venus]
    stage: numerics
    holds: y.shape[2] <= band * (x.shape[2] + 1) and band * strides[0] >= max(pads[0], pads[2] - spare_rows)
    effect: Rows at the edges of the bands are wrong.
    refusal: values differ
    probes:
      accept: [{H: 36}, {H: 36, kernel_shape: [2, 5], pads: [1, 2, 1, 2]}]
      reject: [{H: 37}, {H: 35, kernel_shape: [3, 5]}]
  - use: dynamic-stride
  - use: dynamic-bands
  - id: channel-runs
    platforms: [venusa]
    when: in_channel_runs
    where: with a large output in PSRAM
    stage: run
    violation: unknown
    holds: >-
      y.shape[2] * y.shape[3] <= workspace_bytes and reach <= step_rows and spare_rows <= pads[2]
      and max(pads[0], pads[2]) <= strides[0]
    shows: [x.shape, kernel_shape, strides, pads]
    says: >-
      The bands then differ from run to run, and are safe only if no row is spare and the padding is within a stride.
    advice: Raise --threshold4, or name the output in -m as share-mem.
  - use: overrun
    platforms: [venus]
    holds: scratch_bytes <= workspace_room
    advice: Use a smaller map, or fewer channels.
    channel_count_after: fewer channels
proofs:
  - {id: halving, claim: direct}
  - id: odd-sizes
    claim: direct
    probe: {N: 2, C: 11, H: 13, W: 9, kernel_shape: [5, 3], strides: [1, 3], pads: [2, 1, 2, 0]}
    cases:
      - since: "3.0.5"
        probe: {N: 2, C: 11, H: 13, W: 9, kernel_shape: [5, 3], strides: [1, 2], pads: [2, 1, 2, 0]}
  - {id: global, claim: direct, probe: {kernel_shape: [16, 16], strides: [1, 1]}}
  - id: swapped
    claim: direct
    probe: {C: 32, H: 4, W: 800, kernel_shape: [3, 2], strides: [1, 2]}
  - id: psram
    claim: direct
    platforms: [venus, venusa]
    probe: {options: "-m anchor.out:psram,subject.out:psram"}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 2, W: 2}}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MANY}}
  - id: largest-input
    claim: direct
    probe: {H: MOST, W: 256, kernel_shape: [4, 4], strides: [4, 4], options: --threshold4 65536}
  - id: largest-output
    claim: direct
    probe: {H: MOST, W: 128, kernel_shape: [1, 1], strides: [1, 1]}
  - id: most-planes
    claim: direct
    probe: {C: MOST, H: 32, W: 32, options: --threshold4 65536}
  - {id: largest-shared, claim: direct, probe: {C: 16, H: MOST, W: 128}}
  - {id: widest-unswapped, claim: direct, probe: {C: 1, H: 4, W: =MANY // 16 + 2}}
  - id: widest-few-rows
    claim: direct
    probe: {C: 2, H: 3, W: =MANY // 8 + 2, kernel_shape: [1, 1], strides: [1, 1]}
