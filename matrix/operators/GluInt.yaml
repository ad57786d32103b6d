# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: GluInt
summary: One half of a quantized tensor times the logistic function of the other.
names: [QGLU]
origin: {torch: [nn.GLU, F.glu]}
quantized: true
outputs:
  y: {dtype: int_type(o_bits), scale: scale_o}
attributes:
  dim: int
  axis: int
shape: glu
memory:
  workspace: 7 * x.shape[dim] * prod(x.shape[:max(dim, 0)])
example:
  sizes: {N: 1, T: 4, F: 32}
  inputs:
    x: int8[N, T, F]
  attributes: {dim: -1, data_bits: 8, o_bits: 8, scale_x: =x.scale, scale_o: =x.scale}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: name
    holds: op_type != 'QGLU'
    shows: []
    says: The packer knows the node as GluInt, and not under the name QGLU that Linger gives it.
    advice: Rename the node's type to GluInt; no retraining is needed.
    refusal: AttributeError in Graph.py:init_tensor
    probes: {reject: {op_type: QGLU}}
  - id: dim
    requires: [dim]
    advice: Linger 3.0.4 writes axis. Copy it to dim; no retraining is needed.
    refusal: KeyError in Operator.py:__getitem__
    probes: {reject: {dim: null, axis: -1}}
  - use: output-bits
  - use: scale-x
  - use: scale-o
  - use: input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
