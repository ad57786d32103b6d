# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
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
    value: 7 * x.shape[dim] * prod(x.shape[:max(dim, 0)])
    cases:
      - {thinker: ==3.0.10, value: 7 * x.size}
      - {since: "3.1.0", value: 7 * x.size}
      - {platforms: [arcs], thinker: ">=3.1.0", value: "4 * x.shape[-1]"}
      - platforms: [venusa]
        thinker: ">=3.1.0"
        value: min(y.size * (10 if x.shared else 11) + 3, constants.workspace_cap)
example:
  sizes: {N: 1, T: 4, F: 32}
  inputs:
    x: int8[N, T, F]
  attributes: {dim: -1, data_bits: 8, o_bits: 8, scale_x: =x.scale, scale_o: =x.scale}
  variants:
    - platforms: [venus]
      thinker: ">=3.1.0"
      probe: {T: 1}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: name
    thinker: <3.0.9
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
    cases:
      - since: "3.1.0"
        requires: []
        holds: halved_axis is not None and dim in [None, halved_axis] and has('platform')
        shows: [axis, dim]
        says: The node must carry platform, and axis or dim; if both, they must agree.
        advice: Export again.
        refusal: ^AssertionError
        probes: {accept: {dim: null, axis: -1}, reject: {axis: 1}}
  - id: even-axis
    since: "3.0.10"
    holds: x.shape[halved_axis] % 2 == 0
    shows: [x.shape, halved_axis]
    says: The axis must have an even length.
    advice: Give the layer before it an even number of outputs.
    refusal: must be even
    probes: {reject: {F: 33}}
  - use: output-bits
    cases:
      - {platforms: [venus], since: "3.0.10", one_of: [8], refusal: int8 output}
      - {platforms: [arcs], since: "3.1.0", one_of: [8], refusal: int8 output}
  - use: scale-x
  - use: scale-o
  - use: input-scale
  - use: input
    since: "3.0.10"
    rank: []
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: int8 input
    cases: [{platforms: [mars, arcs, venusa], thinker: <3.1.0, lifted: true}]
  - id: halved-axis
    platforms: [venus, arcs]
    since: "3.0.10"
    holds: dim is None or dim < 0
    says: The axis must be written as a negative number.
    advice: Count the axis from the end; no retraining is needed.
    refusal: only supports negative axis
    probes: {reject: {dim: 2}}
    cases:
      - {platforms: [arcs], thinker: <3.1.0, lifted: true}
      - platforms: [venus]
        since: "3.1.0"
        holds: halved_axis == -1 and prod(x.shape[:-1]) == 1 and 32 <= scale_x and scale_o <= 128 * scale_x
        shows: [halved_axis, x.shape, scale_x, scale_o]
        says: It takes one row, with dim -1, scale_x at least 32 and scale_o at most 128 times that.
        advice: Write it as two slices, a sigmoid and a product.
        refusal: ^AssertionError
        probes: {reject: {T: 4}}
      - platforms: [arcs]
        since: "3.1.0"
        holds: halved_axis in [-1, x.rank - 1]
        says: The axis must be the last.
        advice: Move the axis to the end with permute; no retraining is needed.
        refusal: ^AssertionError
        probes: {reject: {dim: 1}}
  - use: shared-tensors
    platforms: [venus, arcs]
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/GLUInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
