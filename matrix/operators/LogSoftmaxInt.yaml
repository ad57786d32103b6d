# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LogSoftmaxInt
summary: Logarithm of the softmax of a quantized tensor along one axis.
quantized: true
outputs:
  y: {scale: scale_o}
attributes:
  axis: {type: int, default: -1}
  dim: int
shape: same
memory:
  workspace:
    value: min(x.size * (6 if x.dtype == 'int8' else 4) + 4 * prod(x.shape[axis:]), constants.workspace_cap)
    cases:
      - {platforms: [venus], value: "min(2 * x.shape[dim], constants.workspace_cap)"}
example:
  sizes: {N: 4, F: 16}
  inputs:
    x: int8[N, F]
  attributes: {axis: -1, dim: =axis, data_bits: 8, o_bits: 8, scale_x: =x.scale, scale_o: 8}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Linger 1 exports it; Linger 3 exports the float LogSoftmax.
conditions:
  - use: platform-quant
    thinker: <3.0.10
  - id: quant-mode
    use: operand-rounding
  - id: axis-attribute
    platforms: [venus, arcs, venusa]
    requires: [axis]
    advice: Copy dim to axis; no retraining is needed.
    refusal: Missing required attribute
    cases:
      - {platforms: [venus], requires: [dim], advice: Copy axis to dim; no retraining is needed.}
  - id: input
    platforms: [venus]
    since: "3.0.10"
    holds: dim in [None, -1, 1] and x.dtype == 'int8'
    says: The input must be int8, and dim -1 or 1.
    advice: Use 8-bit activations, and write dim=-1.
    refusal: LogSoftmaxInt on venus only supports
    probes: {reject: [{dim: 0}, {x: "int16[N, F]"}]}
  - use: scale-x
  - use: scale-o
  - use: input-scale
  - id: other-rounding
    violation: unknown
    holds: quant_mode is None or lower(quant_mode) in ['floor', 'floor_add', 'round', 'ceil', 'luna_quant']
    says: Attribute quant_mode names no rounding mode.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LogSoftmaxInt.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/ops/LogSoftmaxInt.py}
