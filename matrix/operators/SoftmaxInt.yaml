# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: SoftmaxInt
summary: Softmax of a quantized tensor along one axis.
names: [QSoftmax]
origin:
  torch: [torch.softmax, nn.Softmax, F.softmax]
  onnx: [Softmax]
quantized: true
outputs:
  y:
    dtype:
      cases:
        - {since: "3.0.14", value: int_type(8 if o_bits is None else o_bits)}
    scale: scale_o
attributes:
  axis: {type: int, default: -1}
  dim: int
shape: same
let:
  length:
    value: x.shape[axis]
    cases:
      - {platforms: [venus], when: dim is not None, value: "x.shape[dim]"}
  trailing: prod(x.shape[axis:])
memory:
  workspace:
    value: min(x.size * (6 if x.dtype == 'int8' else 4) + 4 * trailing, constants.workspace_cap)
    cases:
      - {platforms: [arcs], value: "min(4 * (x.bytes + trailing), constants.workspace_cap) if x.dtype == 'int8' else 0"}
      - {platforms: [arcs], since: "3.0.9", value: 4 * (x.bytes + trailing) if x.dtype == 'int8' else 0}
      - {platforms: [venus], value: "min(2 * x.shape[axis], constants.workspace_cap)"}
      - platforms: [arcs]
        thinker: ">=3.1.0"
        value: 4 * (x.size + trailing) + (0 if x.shared and y.shared else trailing)
      - {platforms: [venus], thinker: ">=3.1.0", value: 8 * trailing}
example:
  sizes: {N: 4, F: 16}
  inputs:
    x: int8[N, F]
  attributes: {axis: -1, dim: =axis, data_bits: 8, o_bits: 8, scale_x: =x.scale, scale_o: 128}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: axis-attribute
    platforms: [venus, arcs, venusa]
    requires: [axis]
    advice: Linger 1 writes dim. Copy it to axis; no retraining is needed.
    refusal: KeyError in Operator.py:__getitem__
    cases:
      - {platforms: [venus], requires: [dim], advice: Linger 3 writes axis. Copy it to dim; no retraining is needed.}
      - platforms: [venus]
        since: "3.0.12"
        requires: []
        holds: has('axis') or has('dim')
        says: The node must carry axis or dim.
        advice: Export again.
        refusal: TypeError
        probes: {reject: {axis: null, dim: null}}
      - since: "3.1.0"
        requires: []
        holds: (axis if has('axis') else dim) in [-1, x.rank - 1]
        shows: [axis, dim]
        says: The node must carry axis or dim, and it must be the last.
        advice: Move the axis to the end with permute, and use dim=-1; no retraining is needed.
        refusal: ^AssertionError
        probes: {reject: {axis: 0}}
  - id: length
    holds: length <= constants.softmax_length
    says: The axis may have {constants.softmax_length} entries at most.
    advice: End the model at the logits, and take the softmax or the largest outside it.
    refusal: Exceed softmax limit
    probes: {accept: {F: 2048}, reject: {F: 2049}}
  - use: scale-x
  - use: scale-o
  - use: input-scale
  - id: widths
    platforms: [venus, arcs]
    thinker: ">=3.1.0"
    consequence: true
    holds:
      - x.dtype == 'int8'
      - >-
        (y.dtype == 'int8' and scale_o <= constants.finest_scale)
        or [target.family, y.dtype, scale_o] == ['arcs', 'int32', constants.finest_scale]
    shows: [x.dtype, o_bits, scale_o]
    says: >-
      Input and output must be int8, with scale_o at most {constants.finest_scale}.
      On arcs the output may be int32 at that scale.
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ^AssertionError
    probes: {reject: {o_bits: 16}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/SoftmaxInt.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/ops/SoftmaxInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/SoftmaxInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/SoftmaxInt.py}
