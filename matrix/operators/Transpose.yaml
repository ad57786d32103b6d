# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: Transpose
summary: Reorders the axes of a tensor.
origin: {torch: [torch.permute, torch.transpose]}
outputs:
  y:
    layout:
      - when: perm == [0, 1, 3, 2]
        value: "'NCHW' if x.layout == 'NCWH' else 'NCWH'"
attributes:
  perm: ints
shape: transpose
value: transpose
let:
  moved_axes: "[axis for axis in perm if x.shape[axis] != 1 or is_dynamic(x.shape[axis])]"
memory:
  workspace: min((0 if x.shared else x.bytes) + (0 if y.shared or x.bytes < 65536 else y.bytes), 65536)
example:
  sizes: {N: 1, C: 8, H: 4, W: 6}
  inputs:
    x: int8[N, C, H, W]
  attributes: {perm: [0, 2, 3, 1]}
claims:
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
    probes: {reject: {perm: null}}
  - id: rank
    holds: x.rank <= 6
    says: The input may have 6 dimensions at most.
    advice: Merge the axes that stay together.
    refusal: perm length must be less than 7
    probes:
      accept: {x: "int8[2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 5, 4]}
      reject: {x: "int8[2, 2, 2, 2, 2, 2, 2]", perm: [0, 1, 2, 3, 4, 6, 5]}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/Transpose.py}
