# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: AvgPool2dInt
let:
  shifts: is_power_of_two(window)
  keeps_scale:
    value: shifts or not is_global
    cases:
      - {platforms: [venusa], since: "3.0.5", value: not is_global}
      - {platforms: [venus], value: shifts}
  reach: kernel_shape[0]
  # The library pads a row to a multiple that doubles with every second step of the stride.
  row_multiple: 2 ** (min(strides[1], 48) // 2)
  in_eights:
    value: align(x.shape[1], 8) * x.shape[2] * align(x.shape[3], 8 * row_multiple) > 65536
    cases:
      - {platforms: [arcs, venusa], when: is_global, value: false}
  channels: 8 if in_eights else x.shape[1]
  means: channels * y.shape[2] * y.shape[3]
  padded_map_bytes: channels * (x.shape[2] + pads[0] + pads[2]) * (x.shape[3] + pads[1] + pads[3])
  buffered_bytes: channels * x.shape[2] * x.shape[3]
  step_rows: >-
    limits.depthwise_band_bytes //
    (align(channels, limits.depthwise_in_step) * align(x.shape[3], limits.row_step * row_multiple))
  spare_rows: (x.shape[2] + pads[0] + pads[2] - reach) % strides[0]
  # A global pool multiplies by a vector of ones, which it keeps in the workspace.
  ones: x.shape[2] * x.shape[3]
  overwritten: "[name for start, end, name in workspace_neighbours if start < scratch_bytes and end > untouched_bytes]"
  # The output has a rule of its own, and the last sums land only on input that has been read.
  harmless:
    value: "[]"
    cases:
      - platforms: [arcs, venusa]
        when: is_global and shifts
        value: "[y.name, x.name] if x.uses == 1 and not x.is_output and ones <= 2 * channels else [y.name]"
plans:
  bands:
    value: >-
      equal_bands(rows_in=0 if is_global else x.shape[2], rows_out=y.shape[2], reach=reach, stride=strides[0],
      step_rows=step_rows)
    cases:
      - platforms: [venusa]
        value: >-
          full_bands(rows_in=0 if is_global else x.shape[2], rows_out=y.shape[2], reach=reach, stride=strides[0],
          step_rows=step_rows, top_pad=pads[0])
  scratch:
    value: wide_average_scratch(means=means, ones=ones if is_global else 0, divides=not shifts)
    cases:
      - platforms: [venus]
        value: >-
          narrow_average_scratch(means=means, ones=ones if is_global else 0, divides=not shifts, in_groups=in_eights,
          given=workspace_bytes)
conditions:
  - id: dilation
    stage: numerics
    violation: unknown
    holds: dilations is None or max(dilations) == 1
    says: The packer ignores dilations, which Linger never writes on an average pool.
    advice: Export the model again, without editing the file.
  - id: rescale
    when: keeps_scale
    where: with a window whose area is a power of two
    stage: numerics
    holds: scale_o == scale_x
    says: The output scale must be the input scale.
    effect: The kernel ignores the change of scale, or shifts the sums the wrong way.
    advice: &conv >-
      Use a depthwise Conv2d with constant weights, which rescales correctly; or give the pool its input's scale, and
      the next layer that scale_x.
    alternative: Conv2dInt/direct
    probes: {reject: {scale_o: 64}}
    cases:
      - platforms: [arcs, venusa]
        where: with a sliding window, or one whose area is a power of two
        probes: {accept: [{}, {kernel_shape: [3, 3]}], reject: [{scale_o: 64}, {kernel_shape: [3, 3], scale_o: 64}]}
      - {platforms: [venusa], since: "3.0.5", where: with a sliding window}
      - {platforms: [venusa], since: "3.0.9", lifted: true}
  - id: left-shift
    platforms: [venusa]
    thinker: ">=3.0.5,<3.0.9"
    when: is_global and shifts
    where: for a global pool whose area is a power of two
    stage: numerics
    holds: scale_o <= window * scale_x
    says: The output scale must not exceed the input scale times the window's area.
    advice: Lower scale_o; the extra bits carry no information.
    probes: {given: {x: "int8[1, 2, 2, 2]"}, accept: {scale_o: 128}, reject: {scale_o: 256}}
  - id: coarser-output
    when: not shifts
    stage: numerics
    holds: scale_o >= scale_x
    says: The output scale must not be below the input scale; the division cannot shift right.
    advice: *conv
    probes:
      given: {C: 16, H: 7, W: 7, kernel_shape: [7, 7], workspace: 1024}
      accept: {scale_o: 64}
      reject: {scale_o: 16}
    cases: &mended [{platforms: [venusa], since: "3.0.9", lifted: true}]
  - id: trained-rounding
    when: not shifts and divisor_override is not None and scale_o > scale_x
    where: in an export that carries divisor_override
    stage: numerics
    holds: "False"
    shows: [scale_x, scale_o]
    says: The output scale must not exceed the input scale.
    effect: >-
      That Linger rounds the mean to the input scale before it rescales, and the chip does not; they differ by up to
      half an input step.
    advice: Give the pool its input's scale, and the next layer that scale_x; that is what was trained.
    probes:
      given: {C: 16, H: 7, W: 7, kernel_shape: [7, 7], divisor_override: -1, workspace: 1024}
      reject: {scale_o: 128}
    cases: *mended
  - id: rounded-twice
    platforms: [venusa]
    since: "3.0.9"
    when: not shifts and divisor_override is None
    where: in an export without divisor_override
    stage: numerics
    holds: scale_o == scale_x
    says: The output scale must be the input scale.
    effect: >-
      The kernel rounds the mean to the input scale before it rescales, and that Linger does not; they differ by up to
      half an input step, or one output step.
    advice: Export with Linger 3.0.9, which trains with the same rounding.
    probes:
      given: {C: 16, H: 7, W: 7, kernel_shape: [7, 7]}
      accept: [{}, {scale_o: 16, divisor_override: -1}, {scale_o: 128, divisor_override: -1}]
      reject: [{scale_o: 128}, {scale_o: 16, C: 24}]
  - id: placement
    platforms: [venusa]
    since: "3.0.5"
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    effect: The kernel returns 40002.
    advice: Raise --threshold4, or name the tensors in -m as share-mem.
    refusal: ret = 40002
    probes: {reject: [{options: "-m anchor.out:psram"}, {options: "-m subject.out:psram"}]}
  - id: divisor
    stage: numerics
    holds: >-
      (divisor_override == window if divisor_override is not None and divisor_override > 0
      else count_include_pad != 0 or sum(pads) == 0)
    shows: [count_include_pad, divisor_override]
    says: The divisor must be the window's area, padding included.
    advice: Leave count_include_pad and divisor_override at PyTorch's defaults; needs fine-tuning.
    probes:
      given: {kernel_shape: [3, 3], pads: [1, 1, 1, 1]}
      accept: {count_include_pad: 1}
      reject: {count_include_pad: 0}
  - id: ceil-mode
    when: ceil_mode != 0 and x.shape == x.true_shape
    where: with ceil_mode
    stage: numerics
    graph: loaded
    holds: y.shape == y.true_shape
    says: The windows must cover the input exactly; the packer ignores ceil_mode.
    effect: The last row or column is missing from the output.
    advice: Use an input size that the windows cover, or padding; needs fine-tuning.
    refusal: values where
    probes: {given: {ceil_mode: 1}, reject: {H: 17}}
  - use: rounding
  - use: luna-quant
  - use: int8-output
  - use: one-sample
    platforms: [venus, arcs, venusa]
    cases:
      - {platforms: [venus], lifted: true}
      - platforms: [venus]
        when: in_eights
        where: for a map above 65536 padded bytes
        lifted: false
        probes: {given: {C: 24, H: 64, W: 64}}
  - id: large-map
    platforms: [arcs, venusa]
    when: not is_global
    where: with a sliding window
    stage: numerics
    writes_astray: true
    holds: not in_eights or x.shape[1] == 8
    shows: [x.shape, strides]
    says: Unless it has exactly 8 channels, the padded map must fit 65536 bytes.
    effect: The kernel pools eight channels at a time but writes sums for all, so it gives wrong values or crashes.
    advice: Use a depthwise Conv2d with constant weights.
    alternative: Conv2dInt/direct
    probes: {given: {C: 24, H: 64}, accept: {W: 32}, reject: {W: 33}}
  - id: channel-groups
    platforms: [venus]
    when: in_eights
    where: for a map above 65536 padded bytes
    stage: numerics
    holds: x.shape[1] % 8 == 0
    shows: [x.shape, strides]
    says: The channels must be a multiple of 8.
    effect: They are pooled eight at a time, and the remainder is taken from the wrong place.
    advice: Use a multiple of 8 channels. If the window spans the map, stride 1 keeps the function and pads less.
    probes: {given: {H: 64, W: 64}, accept: {C: 24}, reject: {C: 20}}
  - id: ones-overlap
    platforms: [arcs, venusa]
    when: is_global and not shifts
    where: for a global pool whose area is not a power of two
    stage: numerics
    holds: ones <= 4 * channels or channels == 1
    shows: [x.shape]
    says: Height x width must be at most 4 times the number of channels.
    effect: The sums overwrite the vector of ones that they are computed with.
    advice: Pool in two steps, or use more channels.
    probes: {given: {H: 7, W: 7, kernel_shape: [7, 7]}, accept: {C: 13}, reject: {C: 12}}
  - id: divisor-byte
    platforms: [venus]
    when: not shifts
    where: with a window whose area is not a power of two
    stage: numerics
    holds: window <= 127
    shows: [kernel_shape]
    says: The window must have at most 127 elements; the kernel holds its divisor in a signed byte.
    advice: Pool in two steps.
    probes:
      given: {C: 2, H: 24, W: 24}
      accept: {kernel_shape: [11, 11]}
      reject: {kernel_shape: [11, 12]}
    cases:
      - since: "3.0.5"
        probes:
          given: {C: 2, H: 8, W: 24}
          accept: {kernel_shape: [8, 15]}
          reject: {kernel_shape: [8, 17]}
  - id: sixteen-bit-sums
    platforms: [venus]
    when: not is_global or (shifts and not in_eights)
    stage: numerics
    violation: unknown
    holds: window <= 256
    shows: [kernel_shape]
    says: The kernel sums in 16 bits, so a window of more than 256 elements saturates on large activations.
    advice: Pool in two steps.
    probes:
      given: {before: [{op: Relu, C: 2, H: 32, W: 64}], strides: [1, 1]}
      accept: {before: [{op: Relu, C: 2, H: 16, W: 16}], kernel_shape: [16, 16]}
      reject: {kernel_shape: [32, 64]}
  - id: large-window
    stage: run
    violation: unknown
    holds: strides[1] <= 48 if is_global else max(kernel_shape) <= 12 and max(strides) <= 4
    shows: [kernel_shape, strides]
    says: Sliding windows above 12 or with strides above 4, and strides above 48, were not measured.
    advice: Pool in two steps. If the window spans the map, stride 1 keeps the function.
  - id: workspace-check
    platforms: [arcs, venusa]
    when: not is_global and not shifts
    where: with a sliding window whose area is not a power of two
    stage: run
    holds: means + window <= workspace_bytes
    shows: [means, window, workspace_bytes]
    says: The window's area plus the number of outputs must fit the workspace.
    effect: The kernel returns 4003.
    advice: Use a smaller window, or more channels.
    refusal: ret = 4003
    probes: {given: {H: 6, W: 8, kernel_shape: [6, 6]}, accept: {C: 3}, reject: {C: 2}}
  - id: swapped-window
    when: "'swapped' in marks or 'stranded' in marks"
    where: on a map that the packer transposes
    stage: numerics
    holds: kernel_shape[0] == kernel_shape[1] and strides[0] == strides[1] and pads[::2] == pads[1::2]
    shows: [kernel_shape, strides, pads]
    says: The window must be the same on both axes; the packer does not swap it with the map.
    advice: Use a square window, or a narrower map.
    probes:
      given:
        C: =64 if target.family == 'venus' else 8
        H: 4
        W: =528 if target.family == 'venus' else limits.band_bytes // 16 + 16
      reject:
        - {kernel_shape: [2, 4]}
        - {kernel_shape: [4, 4], strides: [4, 2]}
        - {pads: [0, 1, 0, 1]}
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
  - use: input-buffer
    when: not is_global
    where: with a sliding window
    stage: run
    holds: buffered_bytes <= 2 * limits.simulated_input_bytes
    says: The channels that are pooled at once must not exceed twice {limits.simulated_input_bytes} bytes.
    effect: The kernel library copies them to two buffers of that size, and crashes.
    refusal: SIGSEGV
    probes:
      given: {W: 128, kernel_shape: [4, 4], strides: [4, 4]}
      accept: {H: 1024}
      reject: {H: 1040}
  - use: band-remainder
  - use: equal-bands
    probes: {given: {W: 256, kernel_shape: [5, 5], strides: [1, 4], pads: [2, 2, 2, 2]}}
  - use: last-band
    probes: {given: {W: 256, kernel_shape: [5, 5], strides: [1, 4], pads: [2, 2, 2, 2]}}
  - use: dynamic-stride
  - id: dynamic-global
    when: x.dynamic
    stage: numerics
    violation: unknown
    holds: least(y.shape[2]) * least(y.shape[3]) > 1
    shows: [x.shape, kernel_shape]
    says: At its smallest size the pool spans the map and takes the kernel's global path, which was not judged.
    advice: Check that size with --input-shape, or raise the minimum of -c.
  - use: dynamic-bands
    platforms: [arcs, venusa]
  - id: padded-map
    platforms: [venus]
    when: not is_global
    where: with a sliding window
    stage: run
    simulator_only: true
    holds: padded_map_bytes <= 65536
    shows: [padded_map_bytes]
    says: The channels that are pooled at once, with their padding, must not exceed 65536 bytes.
    effect: The kernel library crashes or hangs.
    advice: Use less padding, or a depthwise Conv2d with constant weights.
    refusal: SIGSEGV|timeout
    probes:
      given: {H: 4, W: 28, kernel_shape: [5, 5], pads: [2, 2, 2, 2]}
      accept: {C: 256}
      reject: {C: 288}
  - id: large-map-crash
    platforms: [arcs, venusa]
    stage: run
    violation: unknown
    holds: not in_eights or x.shape[1] == 8
    shows: [x.shape]
    says: On a padded map above 65536 bytes the kernel's stray writes can also crash it.
    advice: Use a depthwise Conv2d with constant weights.
  - id: eight-channel-step
    platforms: [venus]
    stage: run
    violation: unknown
    holds: not banded
    shows: [x.shape]
    says: Eight channels of the map should fit one step; the kernel never cuts rows.
    advice: Use a depthwise Conv2d with constant weights.
  - id: sums-in-output
    platforms: [arcs, venusa]
    when: is_global and shifts
    where: for a global pool whose area is a power of two
    stage: numerics
    holds: not any(name == y.name and ones + 4 <= start < scratch_bytes for start, end, name in workspace_neighbours)
    shows: [scratch_bytes, workspace_bytes]
    says: The output must not lie right behind the workspace, which is too small for the sums by the map's area.
    effect: The first channels' results overwrite the last channels' sums.
    advice: Pool in two steps, which makes the workspace larger; or use a depthwise Conv2d with constant weights.
    probes:
      accept: {before: [{op: AvgPool2dInt, C: 20, H: 8, W: 8}], kernel_shape: [4, 4]}
      reject: {C: 20, H: 4, W: 4, kernel_shape: [4, 4]}
  - use: beyond-plan
    probes:
      given: {C: 16, H: 7, W: 7, kernel_shape: [7, 7]}
      accept: {workspace: 1024}
      reject: {}
      platforms: [venus]
      because: Elsewhere the kernel writes only a little too far, and in a small graph that stays within the plan.
  - use: overrun
    holds: len(overwritten) == 0 or all(name in harmless for name in overwritten)
    shows: [scratch_bytes, workspace_room]
    advice: Pool in two steps, or use a depthwise Conv2d with constant weights.
proofs:
  - {id: halving, claim: direct}
  - id: odd-sizes
    claim: direct
    probe: {C: 11, H: 13, W: 9, kernel_shape: [3, 5], strides: [1, 2], pads: [1, 2, 1, 2]}
  - id: global
    claim: direct
    probe: {before: [AvgPool2dInt], kernel_shape: [8, 8]}
  - id: global-rescaled
    claim: direct
    probe: {C: 32, H: 3, W: 3, kernel_shape: [3, 3], scale_o: 64, workspace: 512}
    cases:
      - platforms: [venusa]
        since: "3.0.9"
        probe: {C: 32, H: 3, W: 3, kernel_shape: [3, 3], scale_o: 64, divisor_override: -1}
  - {id: batch, claim: direct, platforms: [venus], probe: {N: 3}}
  - id: psram
    claim: direct
    probe: {options: "-m anchor.out:psram,subject.out:psram"}
    cases: [{platforms: [venusa], since: "3.0.5", lifted: true}]
  - id: rescaled
    claim: direct
    platforms: [venusa]
    since: "3.0.9"
    probe: {scale_o: 256}
  - {id: most-channels, claim: direct, probe: {C: MANY, H: 2, W: 4}}
  - id: most-means
    claim: direct
    probe: {C: MANY, H: 3, W: 3, kernel_shape: [3, 3], strides: [1, 1]}
  - {id: tallest, claim: direct, probe: {C: 1, H: MANY, W: 2}}
  - {id: widest, claim: direct, probe: {C: 1, H: 2, W: MANY}}
  - id: largest-input
    claim: direct
    probe: {H: MOST, W: 128, kernel_shape: [4, 4], strides: [4, 4]}
  - {id: largest-output, claim: direct, probe: {H: MOST, W: 64, strides: [1, 1]}}
  - {id: most-planes, claim: direct, probe: {C: MOST, H: 16, W: 16}}
  - id: largest-global
    claim: direct
    probe: {C: MOST, H: 14, W: 14, kernel_shape: [14, 14], strides: [1, 1]}
  - id: most-global
    claim: direct
    probe: {C: MANY, H: 2, W: 2, strides: [1, 1], workspace: 65536}
  - id: most-global-means
    claim: direct
    probe: {C: MANY, H: 7, W: 7, kernel_shape: [7, 7], strides: [1, 1], workspace: 65536}
