# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: Transpose
summary: Reorders the axes of a tensor.
origin:
  torch: [torch.permute, torch.transpose]
outputs:
  y:
    layout:
      cases:
        - {when: "perm == [0, 1, 3, 2]", value: "'NCHW' if x.layout == 'NCWH' else 'NCWH'"}
attributes:
  perm: ints
shape: transpose
value: transpose
folds:
  cases:
    - {since: "3.0.8", value: all_constant}
let:
  moved_axes: "[axis for axis in perm if x.shape[axis] != 1 or is_dynamic(x.shape[axis])]"
  # The kernel moves three axes. At rank 4 it merges the first two that stay neighbours, or loops over the batch.
  merged_axis: min([axis for axis in range(3) if x.rank == 4 and [axis, axis + 1] in zip(perm, perm[1:])] + [3])
  core_shape:
    value: x.shape[-3:]
    cases:
      - when: merged_axis < 3 and target.family != 'venusa'
        value: x.shape[:merged_axis] + [prod(x.shape[merged_axis:merged_axis + 2])] + x.shape[merged_axis + 2:]
      - {when: x.rank == 5, value: "x.shape[1:3] + [prod(x.shape[3:])]"}
      - {when: x.rank == 2, value: "[1, 1, x.shape[1]]"}
  core_perm:
    value: "[axis + 3 - x.rank for axis in perm[-3:]]"
    cases:
      - when: merged_axis < 3 and target.family != 'venusa'
        value: "[axis if axis <= merged_axis else axis - 1 for axis in perm if axis != merged_axis + 1]"
  core_rows: core_shape[0 if core_perm in [[2, 1, 0], [1, 2, 0]] and x.rank < 5 else 1]
  staged_output: 0 if y.shared or x.bytes < constants.workspace_cap else y.bytes
memory:
  workspace:
    value: min((0 if x.shared else x.bytes) + staged_output, constants.workspace_cap)
    cases:
      - {since: "3.1.0", value: "x.bytes * sum(1 for tensor in [x, y] if not tensor.shared)"}
example:
  sizes: {N: 1, C: 8, H: 4, W: 6}
  inputs:
    x: int8[N, C, H, W]
  attributes: {perm: [0, 2, 3, 1]}
claims:
  - use: folded
    since: "3.0.8"
    probe: {x: "const int8[1, 4, 4, 8]", perm: [0, 3, 1, 2], after: [{op: iqAdd, x: "int8[1, 8, 4, 4]", b: "@last"}]}
  - id: reshaped
    when: "'reshaped' in marks"
    path: decomposition
    produces: [Reshape]
    says: One that moves only axes of size 1 becomes a Reshape.
    probe: {perm: [1, 0, 2, 3]}
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: perm
    holds: has('perm') and sorted(perm) == range(x.rank)
    shows: [perm, x.rank]
    says: The node must carry perm, with every axis in it.
    advice: Use permute with all axes written out.
    refusal: AssertionError in transpose_to_reshape.py:_convert_transpose_to_reshape
    probes: {reject: [{perm: null}, {perm: [0, 2, 1]}]}
  - id: rank
    holds: x.rank <= 6
    says: The input may have 6 dimensions at most.
    advice: Merge the axes that stay together.
    refusal: perm length must be less than 7
    probes:
      accept: {x: "int8[2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 5, 4]}
      reject: {x: "int8[2, 2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 4, 6, 5]}
    cases:
      - since: "3.1.0"
        holds: 2 <= x.rank <= 5
        says: The input must have 2 to 5 dimensions.
        refusal: at most 5
        probes: {accept: {}, reject: {x: "int8[2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 5, 4]}}
  - id: known-order
    platforms: [venus, arcs, venusa]
    since: "3.1.0"
    holds:
      - perm != range(x.rank)
      - x.rank < 4 or perm == [0, 2, 1, 3, 4] or (x.rank == 4 and (perm[0] == 0 or merged_axis < 3))
    shows: [perm]
    says: >-
      It must move an axis. At rank 4, the first axis must stay in place, or two axes must stay neighbours.
      At rank 5, only the order 0, 2, 1, 3, 4 is known.
    advice: Merge the axes that stay together, or permute in two steps.
    refusal: ^AssertionError
    probes: {reject: {perm: [3, 2, 1, 0]}}
    cases:
      - platforms: [arcs, venusa]
        graph: rewritten
        holds: x.rank < 4 or (x.rank == 4 and (perm[0] == 0 or target.family == 'arcs'))
        says: The input may have four axes at most, and on venusa the first of four must stay.
        advice: Merge the axes that stay together.
        probes: {reject: {x: "int8[1, 2, 3, 4, 5]", perm: [0, 2, 1, 3, 4]}}
  - id: matrix-size
    platforms: [venus, venusa]
    since: "3.1.0"
    holds: >-
      align(core_rows, 2 if x.item_bytes == 4 else 4) * align(core_shape[2], 8 if x.item_bytes == 1 else 2)
      * x.item_bytes <= limits.matrix_left_bytes
    shows: [x.shape, perm]
    says: The padded matrix that the kernel transposes must fit {limits.matrix_left_bytes} bytes.
    advice: Transpose a smaller tensor, or slices of it.
    refusal: ^AssertionError
    probes:
      given: {perm: [0, 2, 1]}
      accept: {x: "int8[1, 256, 256]"}
      reject: {x: "int8[1, 257, 256]"}
    cases:
      - platforms: [venusa]
        graph: rewritten
        holds: x.rank <= 2 or x.dtype != 'int8' or align(core_rows, 4) * align(core_shape[2], 8) <= limits.band_bytes
        says: The padded matrix that the kernel transposes must fit {limits.band_bytes} bytes.
  - id: element-type
    platforms: [arcs]
    since: "3.1.0"
    graph: rewritten
    tensor: x
    dtype: [int8, int32, float32]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
  - id: staging
    platforms: [venus]
    since: "3.1.0"
    graph: rewritten
    holds: x.bytes * sum(1 for tensor in [x, y] if not tensor.shared) <= limits.matrix_left_bytes
    says: What lies outside shared memory must fit {limits.matrix_left_bytes} bytes.
    advice: Raise --threshold4.
    refusal: ^AssertionError
    probes:
      given: {x: "int8[1, 200, 200]", perm: [0, 2, 1]}
      reject: {options: --threshold4 1000}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Transpose.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/Transpose.py}
