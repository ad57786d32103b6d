# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: LayerNormInt
summary: Normalises the last one or two axes of a quantized tensor.
names: [QLayerNorm, QLayerNorm2d]
origin: {torch: [nn.LayerNorm, F.layer_norm], onnx: [LayerNormalization]}
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y: {scale: scale_o}
attributes:
  scale_y_normal: {type: float, means: "The scale of the normalised value, at which Linger 3.0.9 stores the bias."}
shape: same
memory:
  prefetched: true
  workspace: max(2 * w.size + 8, 4 * w.size)
  storage:
    w:
      bytes: w.bytes
      stored_bytes: ceil_div(w.size, 2) if parameter_bits == 4 else w.bytes
example:
  sizes: {N: 1, T: 4, F: 32}
  inputs:
    x: int8[N, T, F]
    w: const int8[F] ~ 7 if parameter_bits == 4 else 100
    bias: const int32[F]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 128, scale_o: 32}
claims:
  - id: direct
    path: end-to-end
    says: It has its own kernel.
conditions:
  - id: name
    holds: op_type != 'QLayerNorm'
    shows: []
    says: The packer knows the node as LayerNormInt, and not under the name QLayerNorm that Linger gives it.
    advice: Rename the node's type to LayerNormInt; no retraining is needed.
    refusal: AttributeError in Graph.py:init_tensor
    probes: {accept: {op_type: QLayerNorm2d}, reject: {op_type: QLayerNorm}}
  - id: weight-shape
    holds: x.rank >= 2 and w.shape[0] in [x.shape[-1], x.shape[-2] * x.shape[-1]]
    shows: [x.shape, w.shape]
    says: The weights' first size must be that of the last axis, or of the last two together.
    advice: Normalise over the last axis; flatten the others into it first.
    refusal: Layer norm not supported for this weight shape
    probes: {accept: {w: "const int8[128]"}, reject: {w: "const int8[4, 32]"}}
  - use: four-bit-range
    platforms: []
    probes: {given: {parameter_bits: 4}, reject: {w: "const int8[32] ~ 100"}}
  - use: scale-x
  - use: scale-w
  - use: scale-o
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LayerNormInt.py}
