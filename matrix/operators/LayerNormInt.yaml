# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LayerNormInt
summary: Normalises the last one or two axes of a quantized tensor.
names: [QLayerNorm, QLayerNorm2d]
origin:
  torch: [nn.LayerNorm, F.layer_norm]
  onnx: [LayerNormalization]
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y:
    dtype:
      cases:
        - {platforms: [venusa], since: "3.0.14", value: int_type(8 if o_bits is None else o_bits)}
        - {thinker: ">=3.1.0", value: int_type(8 if o_bits is None else o_bits)}
    scale: scale_o
attributes:
  scale_y_normal: {type: float, means: "The scale of the normalised value, at which Linger 3.0.9 stores the bias."}
  epsilon: {type: float, means: What is added to the variance. Only a float model states it.}
shape: same
let:
  staged_parameters: sum(tensor.bytes for tensor in inputs[1:] if not tensor.shared)
  staged_rows: align(w.size, 4) * ((0 if x.shared else 1) + (0 if y.shared else y.item_bytes))
memory:
  workspace:
    value: max(2 * w.size + 8, 4 * w.size)
    cases:
      - {thinker: ">=3.1.0", value: 8 + 8 * w.size + staged_parameters + staged_rows}
      - {platforms: [arcs], thinker: ">=3.1.0", value: "8 + 14 * w.size + align(w.size, 4)"}
      - platforms: [venusa]
        since: "3.0.14"
        value: 2 * align(w.size, 2) + 4 + 8 * w.size + (0 if y.shared else w.size * y.item_bytes)
  prefetched: true
  storage:
    w: {bytes: w.bytes, stored_bytes: "ceil_div(w.size, 2) if parameter_bits == 4 else w.bytes"}
example:
  sizes: {N: 1, T: 4, F: 32}
  inputs:
    x: int8[N, T, F]
    w: const int8[F] ~ 7 if parameter_bits == 4 else 100
    bias: const int32[F]
  attributes: {data_bits: 8, parameter_bits: 8, o_bits: 8, scale_x: =x.scale, scale_w: 128, scale_o: 32}
  variants:
    - platforms: [venusa]
      since: "3.0.10"
      probe: {scale_y_normal: 32768}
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
    refusal: "{messages.unregistered}"
    probes: {accept: {op_type: QLayerNorm2d}, reject: {op_type: QLayerNorm}}
    cases:
      - since: "3.0.9"
        holds: op_type != 'QLayerNorm2d'
        says: The packer knows the node as QLayerNorm, and no longer as QLayerNorm2d.
        advice: Rename the node's type to QLayerNorm; no retraining is needed.
        probes: {accept: {op_type: QLayerNorm}, reject: {op_type: QLayerNorm2d}}
  - id: weight-shape
    holds: x.rank >= 2 and w.shape[0] in [x.shape[-1], x.shape[-2] * x.shape[-1]]
    shows: [x.shape, w.shape]
    says: The weights' first size must be that of the last axis, or of the last two together.
    advice: Normalise over the last axis; flatten the others into it first.
    refusal: Layer norm not supported for this weight shape|^IndexError in LayerNormInt.py
    probes:
      accept: {w: "const int8[128]"}
      reject: [{w: "const int8[4, 32]"}, {x: "int8[32]"}]
    cases:
      - since: "3.1.0"
        holds:
          - x.rank >= 2
          - w.size in [x.shape[-1], x.shape[-2] * x.shape[-1]]
          - w.size <= constants.norm_length or target.family == 'venus'
        says: >-
          The weights must cover the last axis or the last two.
          Except on venus, they may have at most {constants.norm_length} values.
        probes:
          accept: {w: "const int8[4, 32]", bias: "const int32[4, 32]"}
          reject: {w: "const int8[8]"}
  - use: four-bit-range
    platforms: []
    thinker: <3.1.0
    probes: {given: {parameter_bits: 4}, reject: {w: "const int8[32] ~ 100"}}
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - id: widths
    platforms: [venusa]
    thinker: ==3.0.14
    consequence: true
    holds: >-
      x.dtype == 'int8' and w.dtype == 'int8' and parameter_bits in [None, 8] and bias is not None
      and bias.dtype == 'int32' and o_bits in [None, 8, 16]
    shows: [x.dtype, w.dtype, parameter_bits, o_bits]
    says: It needs an int8 input, 8-bit weights and an int32 bias, and gives 8 or 16 bits.
    advice: Use 8-bit activations and weights, and keep the layer's bias.
    refusal: LayerNormInt on venusA
    probes: {reject: {bias: null}}
  - id: operand-types
    thinker: ">=3.1.0"
    consequence: true
    holds:
      - x.dtype == 'int8'
      - bias is not None
      - bias.dtype == 'int32'
      - bias.size == w.size
      - w.dtype == 'int8' or [target.family, w.dtype] == ['venus', 'int16']
      - parameter_bits in [None, 8 * w.item_bytes]
    shows: [x.dtype, w.dtype, parameter_bits]
    says: It needs an int8 input, 8-bit weights (on venus 8 or 16) and an int32 bias.
    advice: Use 8-bit activations and weights, and keep the bias.
    refusal: ^AssertionError
    probes: {reject: {bias: null}}
  - id: input-rank
    thinker: ">=3.1.0"
    holds: x.rank >= (2 if target.family == 'arcs' else 3) and prod(x.shape[:-3]) == 1
    shows: [x.shape]
    says: The input needs three axes (on arcs two), and any before the last three must have size 1.
    advice: Reshape it to batch, steps and features.
    refusal: ^AssertionError
    probes: {reject: {x: "int8[2, 1, 4, 32]"}}
  - use: scale-shift
    holds: 1 <= scale_x <= constants.finest_scale and scale_o <= constants.finest_scale * scale_w
    says: >-
      Attribute scale_x must be 1 to {constants.finest_scale}, and scale_o at most {constants.finest_scale} times
      scale_w.
    probes: {accept: {}, reject: {scale_o: 8388608}}
  - id: producer-scale
    use: input-scale
    thinker: ">=3.1.0"
  - use: shared-tensors
    platforms: [venusa]
  - id: fixed-features
    holds: not is_dynamic(x.shape[-1])
    shows: [x.shape]
    says: The normalised axis must have a fixed size.
    advice: Normalise over the features, with time on another axis.
    refusal: Layer norm not supported|[Ww]eight
    probes:
      given: {x: "int8[1, 4, 't']", w: "const int8[32]", bias: "const int32[32]"}
      accept: {options: "-c t=32:32:1"}
      reject: {options: "-c t=16:32:1"}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LayerNormInt.py}
  - {thinker: "3.0.14", file: tools/tpacker/graph_analysis/ops/LayerNormInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/LayerNormInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/load_model.py}
