# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
operator: GluInt
summary: One half of a quantized tensor times the logistic function of the other.
names: [QGLU]
origin:
  torch: [nn.GLU, F.glu]
quantized: true
outputs:
  y: {dtype: int_type(o_bits), scale: scale_o}
attributes:
  dim: int
  axis: int
shape: glu
let:
  halved_axis: dim if axis is None else axis
memory:
  workspace:
    - platforms: [venusa]
      thinker: ">=3.0.14"
      value: min(y.size * (10 if x.shared else 11) + 3, 65536)
    - platforms: [arcs]
      thinker: ">=3.0.14"
      value: 4 * x.shape[-1]
    - thinker: ">=3.0.14"
      value: 7 * x.size
    - value: 7 * x.shape[dim] * prod(x.shape[:max(dim, 0)])
example:
  sizes: {N: 1, T: 4, F: 32}
  inputs:
    x: int8[N, T, F]
  attributes: {dim: -1, data_bits: 8, o_bits: 8, scale_x: =x.scale, scale_o: =x.scale}
  variants:
    - platforms: [venus]
      thinker: ">=3.0.14"
      probe: {T: 1}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: name
    thinker: <3.0.14
    holds: op_type != 'QGLU'
    shows: []
    says: The packer knows the node as GluInt, and not under the name QGLU that Linger gives it.
    advice: Rename the node's type to GluInt; no retraining is needed.
    refusal: AttributeError in Graph.py:init_tensor
    probes: {reject: {op_type: QGLU}}
  - id: dim
    thinker: <3.0.14
    requires: [dim]
    advice: Linger 3.0.4 writes axis. Copy it to dim; no retraining is needed.
    refusal: KeyError in Operator.py:__getitem__
    probes: {reject: {dim: null, axis: -1}}
  - id: dim
    thinker: ">=3.0.14"
    holds: halved_axis is not None and dim in [None, halved_axis] and has('platform')
    shows: [axis, dim]
    says: The node must carry platform, and axis or dim; if both, they must agree.
    advice: Export again.
    refusal: ^AssertionError
    probes: {accept: {dim: null, axis: -1}, reject: {axis: 1}}
  - use: output-bits
    thinker: <3.0.14
  - use: output-bits
    platforms: [venusa]
    thinker: ">=3.0.14"
  - use: output-bits
    platforms: [venus, arcs]
    thinker: ">=3.0.14"
    one_of: [8]
    refusal: int8 output
  - use: scale-x
  - use: scale-o
  - use: input-scale
  - use: input
    thinker: ">=3.0.14"
    rank: []
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: int8 input
  - id: halved-axis
    platforms: [venus]
    thinker: ">=3.0.14"
    holds: halved_axis == -1 and prod(x.shape[:-1]) == 1 and 32 <= scale_x and scale_o <= 128 * scale_x
    shows: [halved_axis, x.shape, scale_x, scale_o]
    says: It takes one row, with dim -1, scale_x at least 32 and scale_o at most 128 times that.
    advice: Write it as two slices, a sigmoid and a product.
    refusal: ^AssertionError
    probes: {reject: {T: 4}}
  - id: halved-axis
    platforms: [arcs]
    thinker: ">=3.0.14"
    holds: halved_axis in [-1, x.rank - 1]
    says: The axis must be the last.
    advice: Move the axis to the end with permute; no retraining is needed.
    refusal: ^AssertionError
    probes: {reject: {dim: 1}}
  - use: shared-tensors
    platforms: [venus, arcs]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/load_model.py}
