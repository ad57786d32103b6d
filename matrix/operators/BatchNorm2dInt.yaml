# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: BatchNorm2dInt
summary: Scales and shifts each channel of a quantized feature map.
names: [QBatchNorm2d]
origin:
  torch: [nn.BatchNorm2d]
  onnx: [BatchNormalization]
quantized: true
inputs: [x, w, bias, "mean?", "variance?"]
outputs:
  y: {scale: scale_o}
shape: same
memory:
  workspace:
    value: 4 * x.shape[2] * x.shape[3]
    cases:
      - {thinker: ">=3.0.6,<3.1.0", value: "align(6 * x.shape[2] * x.shape[3], 4)"}
      - {platforms: [venusa], thinker: ">=3.1.0", value: "6 * x.shape[2] * x.shape[3]"}
example:
  sizes: {N: 1, C: 8, H: 4, W: 4}
  inputs:
    x: int8[N, C, H, W]
    w: const int8[C]
    bias: const int32[C]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 64, scale_o: =x.scale}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel. Behind a convolution, let Linger fuse it instead.
conditions:
  - use: input
  - use: weights
  - use: bias
    dtype: [int32]
    refusal: Bias must be int32
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: scale-shift
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/BatchNorm2dInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/BatchNorm2dInt.py}
