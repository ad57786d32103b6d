# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: iqVar
summary: Variance of a quantized tensor along its third axis.
origin:
  torch: [torch.var]
quantized: true
outputs:
  y: {scale: scale_o, packer_shape: "with_dim(x.shape, 2, 1)"}
attributes:
  dims: {type: int, default: -1}
shape: reduce_axis
memory:
  workspace: 12 * x.bytes * x.item_bytes / x.shape[2]
example:
  sizes: {N: 1, T: 4, F: 16}
  inputs:
    x: int8[N, T, F]
  attributes: {dims: -1, scale_x: =x.scale, scale_o: 8}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 3 does not export it.
conditions:
  - id: input
    holds: x.rank >= 3
    says: The input must have at least three dimensions.
    advice: Add a leading axis.
    refusal: IndexError in iqVar.py:infer_tensor
    probes: {reject: {x: "int8[4, 16]"}}
  - use: scale-x
  - use: scale-o
  - use: known-input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/iqVar.py}
