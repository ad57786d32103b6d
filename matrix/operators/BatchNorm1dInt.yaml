# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: BatchNorm1dInt
summary: Scales and shifts each channel of a quantized sequence.
names: [QBatchNorm1d]
origin:
  torch: [nn.BatchNorm1d]
quantized: true
inputs: [x, "w?", "bias?"]
outputs:
  y: {scale: scale_o}
shape: same
memory:
  workspace:
    cases:
      - {since: "3.0.10", value: "align(6 * x.shape[2], 4)"}
      - {since: "3.1.0", value: "x.shape[2] * (6 if target.family == 'venusa' else 4)"}
example:
  sizes: {N: 1, C: 8, L: 16}
  inputs:
    x: int8[N, C, L]
    w: const int8[C]
    bias: const int32[C]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 64, scale_o: =x.scale}
claims:
  - use: unregistered
    thinker: <3.0.10
    advice: &fuse Let Linger fuse it into the Conv1d before it, or use BatchNorm2d on a map of height 1.
    alternative: BatchNorm2dInt/direct
  - use: unlisted
    platforms: [venus, mars, arcs]
    thinker: ">=3.0.10,<3.1.0"
    advice: *fuse
    alternative: BatchNorm2dInt/direct
  - id: direct
    since: "3.0.10"
    path: end-to-end
    says: It has its own kernel. Behind a convolution, let Linger fuse it instead.
    cases: [{platforms: [venus, mars, arcs], thinker: <3.1.0, lifted: true}]
conditions:
  - use: input
    since: "3.0.10"
    rank: 3
    advice: Feed it an 8-bit quantized sequence of batch, channels and time.
    refusal: AssertionError in BatchNorm1dInt.py:infer_tensor
    probes: {reject: [{x: "int16[N, C, L]"}, {x: "int8[N, C]"}]}
    cases: &listed [{platforms: [venus, mars, arcs], thinker: <3.1.0, lifted: true}]
  - id: parameters
    since: "3.0.10"
    holds: bias is not None and w.dtype == 'int8' and bias.dtype == 'int32'
    shows: [w.dtype]
    says: It needs int8 weights and an int32 bias.
    advice: Use affine=True and 8-bit weights.
    refusal: Error in BatchNorm1dInt.py:infer_tensor
    probes: {reject: [{bias: null}, {w: "const int16[C]"}, {bias: "const int16[C]"}]}
    cases:
      - {platforms: [venus, mars, arcs], thinker: <3.1.0, lifted: true}
      - since: "3.1.0"
        holds:
          - has('platform')
          - bias is not None
          - "[w.dtype, bias.dtype, w.size, bias.size] == ['int8', 'int32', x.shape[1], x.shape[1]]"
        says: The node must carry platform, and have an int8 weight and an int32 bias per channel.
  - use: scale-x
    since: "3.0.10"
    cases: *listed
  - use: scale-w
    since: "3.0.10"
    cases: *listed
  - use: scale-o
    since: "3.0.10"
    cases: *listed
  - use: scale-shift
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/BatchNorm1dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
