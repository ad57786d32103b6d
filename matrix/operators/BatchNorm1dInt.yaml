# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 2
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
    - thinker: ">=3.0.14"
      value: x.shape[2] * (6 if target.family == 'venusa' else 4)
example:
  inputs:
    x: int8[1, 8, 4, 4]
  variants:
    - thinker: ">=3.0.14"
      probe:
        x: int8[1, 8, 16]
        w: const int8[8]
        bias: const int32[8]
        scale_x: =x.scale
        scale_w: 64
        scale_o: 32
claims:
  - use: unregistered
    thinker: <3.0.14
    advice: Let Linger fuse it into the Conv1d before it, or use BatchNorm2d on a map of height 1.
    alternative: BatchNorm2dInt/direct
  - id: direct
    thinker: ">=3.0.14"
    path: end-to-end
    says: It has its own kernel. Behind a convolution, let Linger fuse it instead.
conditions:
  - use: input
    thinker: ">=3.0.14"
    rank: 3
    advice: Feed it an 8-bit quantized sequence of batch, channels and time.
    probes: {given: {x: "int8[1, 8, 16]"}}
  - id: parameters
    thinker: ">=3.0.14"
    holds: >-
      has('platform') and bias is not None
      and [w.dtype, bias.dtype, w.size, bias.size] == ['int8', 'int32', x.shape[1], x.shape[1]]
    shows: [w.dtype]
    says: The node must carry platform, and have an int8 weight and an int32 bias per channel.
    advice: Use affine=True and 8-bit weights.
    refusal: ^AssertionError
    probes: {reject: {bias: null}}
  - use: scale-x
    thinker: ">=3.0.14"
  - use: scale-w
    thinker: ">=3.0.14"
  - use: scale-o
    thinker: ">=3.0.14"
  - use: scale-shift
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/BatchNorm1dInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/load_model.py}
