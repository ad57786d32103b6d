# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LogSoftmax
summary: Logarithm of the softmax of real values.
origin:
  torch: [nn.LogSoftmax, F.log_softmax, torch.log_softmax]
attributes:
  axis: {type: int, default: -1}
shape: same
example:
  inputs:
    x: float32[4, 16]
  attributes: {axis: 1, platform: =target.spelling}
claims:
  - id: direct
    platforms: [venus]
    path: end-to-end
    says: It has a float kernel.
  - use: unlisted
    platforms: [mars, arcs, venusa]
    advice: End the model at the logits, and take the logarithm outside it.
conditions:
  - id: axis
    holds: has('axis') and -x.rank <= axis < x.rank
    says: The node must carry axis, within the rank.
    advice: Write the axis out.
    refusal: Missing required attribute|out of bounds
    probes: {reject: [{axis: null}, {axis: 2}]}
  - id: input
    platforms: [venus]
    thinker: ">=3.1.0"
    holds: x.dtype == 'float32' and axis in [-1, x.rank - 1]
    says: It must take float32 values along their last axis.
    advice: Use dim=-1.
    refusal: ^AssertionError
    probes: {reject: {axis: 0}}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LogSoftmax.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/LogSoftmax.py}
