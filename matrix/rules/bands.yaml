# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# A map that exceeds one step of the accelerator is cut into bands of rows, and not every map can be cut.
# The operator defines: banded; step_rows, the input rows of one step; reach, those under one window;
# spare_rows, those below the last window; band and last_band, the output rows of a band.
conditions:
  - id: band-remainder
    platforms: [arcs, venusa]
    when: banded
    where: for a map that is cut into bands of rows
    stage: run
    holds: spare_rows <= pads[2]
    shows: [x.shape, kernel_shape, strides, pads]
    says: The last window must end on or below the last input row.
    effect: The kernel library reports "split input failed".
    advice: >-
      Slice off the bottom rows that no window reads, which keeps the function; or choose a height that the stride
      divides.
    refusal: &split-failed split input failed|ret = -1
    probes:
      given: {W: 256, kernel_shape: [2, 2], strides: [2, 2], pads: [0, 0, 0, 0]}
      accept: {H: 36}
      reject: {H: 37}
  - id: equal-bands
    platforms: [arcs]
    when: banded
    where: for a map that is cut into bands of rows
    stage: run
    holds: y.shape[2] <= band * x.shape[2] and band * strides[0] >= max(pads[0], pads[2] - spare_rows)
    shows: [x.shape, y.shape, step_rows, band, pads]
    says: The output height must divide into equal bands that fit one step and are no thinner than the padding.
    effect: The kernel library reports "split input failed".
    advice: Choose an input whose output height has small factors, such as a multiple of 4; or use fewer channels.
    channel_count_after: fewer channels
    refusal: *split-failed
    probes:
      given: {W: 256, kernel_shape: [5, 5], strides: [1, 1], pads: [2, 2, 2, 2]}
      accept: {H: 21}
      reject: [{H: 23}, {H: 22, kernel_shape: [2, 5], pads: [1, 2, 1, 2]}]
  - id: last-band
    platforms: [venusa]
    when: banded
    where: for a map that is cut into bands of rows
    stage: run
    holds:
      - reach <= step_rows
      - band * strides[0] >= pads[0]
      - last_band * strides[0] >= pads[2] - spare_rows
    shows: [x.shape, step_rows, band, last_band, pads]
    says: One window must fit a step, and the first and the last band must be no thinner than their padding.
    effect: The kernel library reports "split input failed".
    advice: Change the input's height by a row or two, or use fewer channels.
    channel_count_after: fewer channels
    refusal: *split-failed
    probes:
      given: {W: 256, kernel_shape: [5, 5], strides: [1, 1], pads: [2, 2, 2, 2]}
      accept: {H: 22}
      reject: [{H: 21}, {H: 21, W: 680, pads: [2, 2, 0, 2]}]
      # The packer refuses an undilated window that exceeds a step.
      guards: [reach <= step_rows]
  - id: dynamic-stride
    stage: numerics
    holds: all(is_power_of_two(stride) or not is_dynamic(size) for stride, size in zip(strides, x.shape[2:]))
    shows: [strides]
    says: The stride along a dynamic axis must be a power of two.
    effect: The runtime divides by a rounded reciprocal, so at some sizes the output is a row short.
    advice: Use stride 2 or 4, or export at a fixed size.
    refusal: values where
    probes:
      given: {H: t, kernel_shape: [3, 2], pads: [1, 0, 1, 0], options: "-c t=12:40:4"}
      accept: {strides: [2, 2]}
      reject: {strides: [3, 2]}
  # The operator defines band_count: the bands in which the executor makes the output.
  - id: many-bands
    platforms: [venusa]
    when: not y.shared
    where: with its output in PSRAM
    stage: run
    violation: unknown
    holds: band_count <= 255
    shows: [x.shape, band_count]
    says: The executor must not cut the map into more than 255 bands of rows.
    effect: The number of a band overflows, and the kernel library writes beyond its memory or hangs.
    advice: Compute the map in several parts, and concatenate them; no retraining is needed.
  - id: dynamic-bands
    when: banded
    where: for a map that is cut into bands of rows
    stage: run
    violation: unknown
    holds: >-
      not x.dynamic or (target.family != 'venus' and y.shared and reach <= step_rows and pads[0] + pads[2] < reach
      and strides[0] - 1 <= pads[2] and max(pads[0], pads[2]) <= strides[0])
    shows: [x.shape, kernel_shape, strides, pads]
    says: With this window the cut works for some sizes only, and just the largest was judged.
    advice: Check each size that you use with --input-shape, or lower the maximum until the map fits one step.
