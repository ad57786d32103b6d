# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: LinearInt
summary: Fully connected layer on the last axis of a quantized tensor.
names: [QLinear]
origin: {torch: [nn.Linear, F.linear], onnx: [Gemm]}
quantized: true
inputs: [x, w, "bias?"]
outputs:
  y:
    dtype: int_type(o_bits)
    scale: scale_o
    packer_shape:
      - when: x.rank == 4
        value: x.shape
      - when: x.rank > 4
        value: x.shape[:2] + w.shape[:1]
shape: linear
let:
  rows: prod(x.shape[:-1])
  row_bytes: align(w.shape[1], 8)
  weight_limit: max(limits.linear_weight_bytes, options.threshold3)
  most_outputs: align_down(weight_limit // row_bytes, limits.linear_step)
  pieces: 1 if most_outputs == 0 else ceil_div(w.shape[0], most_outputs)
  piece_size: align(ceil_div(w.shape[0], pieces), limits.linear_step)
  part_rows:
    - platforms: [venus]
      value: ceil_div(rows, ceil_div(rows, align_down(limits.matrix_left_bytes // row_bytes, 4)))
  staging_bytes:
    - when: x.shared
      value: 0 if y.shared else part_rows * w.shape[0]
    - value: part_rows * (w.shape[1] if y.shared else max(w.shape) + 4 * w.shape[0])
memory:
  prefetched: true
  storage:
    w:
      bytes: w.bytes
      stored_bytes:
        - platforms: [arcs, venusa]
          when: parameter_bits == 4
          value: w.shape[0] * ceil_div(w.shape[1], 2)
  workspace:
    - platforms: [venus]
      value: (0 if bias is None else y.bytes * bias.item_bytes) + staging_bytes
    - platforms: [arcs]
      value: x.bytes + y.bytes
    - value: max(x.bytes * w.item_bytes, y.bytes if align(rows, 4) * row_bytes > 65536 else 0)
example:
  sizes: {R: 1, K: 32, M: 16}
  inputs:
    x: int8[R, K]
    w: const int8[M, K] ~ 7 if parameter_bits == 4 else 40
    bias: const int32[M]
  attributes:
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_w: 256
    scale_o: =x.scale
claims:
  - id: split
    when: "'split' in marks"
    path: decomposition
    produces: [LinearInt, iqCat, topN, topN2]
    says: Above --threshold3 it becomes linear layers over ranges of its outputs.
    probe: {K: 512, M: 200, options: --threshold3 65536}
  - id: direct
    path: end-to-end
    says: A linear layer has its own kernel.
conditions:
  - use: platform-quant
  - use: quant-mode
  - id: attributes
    requires: [data_bits, parameter_bits]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
  - id: input
    tensor: x
    dtype: [int8]
    consequence: true
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: Input must be of type int8
  - id: input-rank
    holds: x.rank >= 2
    says: The input must have at least two dimensions.
    advice: Keep the batch axis.
    refusal: IndexError in LinearInt.py:infer_tensor
    probes: {reject: {x: "int8[32]"}}
  - use: weights
    platforms: [venus, arcs]
    refusal: Weight must be of type
  - use: weights
    platforms: [venusa]
    dtype: [int8, int32]
    refusal: Weight must be of type
  - id: weight-shape
    holds: w.rank == 2 and w.shape[1] == x.shape[-1]
    shows: [x.shape, w.shape]
    says: The weights must fit the input's last axis.
    advice: If an earlier finding changes a shape, mend that first. Else export again.
    refusal: x_w:.* and w_shape
    probes: {reject: {w: "const int8[16, 24]"}}
  - id: fixed-features
    before: split-outputs
    holds: not is_dynamic(x.shape[-1])
    shows: [x.shape]
    says: The last axis must not be dynamic.
    advice: Pool over the dynamic axis before the layer, or export at a fixed size.
    refusal: AssertionError in op_split.py:op_split
    probes:
      given: {x: "int8[1, 't']"}
      accept: {options: "-c t=32:32:1"}
      reject: {options: "-c t=16:32:4"}
  - use: four-bit-range
    probes: {given: {parameter_bits: 4}, reject: {w: "const int8[16, 32] ~ 8"}}
  - use: output-bits
  - use: scale-x
  - use: scale-w
  - use: scale-o
  - use: input-scale
  - id: piece
    before: split-outputs
    holds: most_outputs > 0
    shows: [row_bytes, weight_limit]
    says: The weights of {limits.linear_step} outputs must fit the split limit.
    effect: The packer never finishes.
    advice: Raise --threshold3, or use fewer input features.
    refusal: timeout
    probes:
      given: {M: 8, options: --threshold3 65536}
      accept: {K: =65536 // limits.linear_step}
      reject: {K: =65536 // limits.linear_step + 1}
  - id: features
    platforms: [venus]
    before: split-outputs
    holds: 4 * row_bytes <= limits.matrix_left_bytes
    shows: ["w.shape[1]"]
    says: Four padded input rows must fit {limits.matrix_left_bytes} bytes.
    effect: The packer never finishes.
    advice: Pool before the layer, to have fewer input features; needs retraining.
    refusal: timeout
    probes:
      given: {M: 4}
      accept: {K: =limits.matrix_left_bytes // 4}
      reject: {K: =limits.matrix_left_bytes // 4 + 1}
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LinearInt.py}
  - {thinker: "3.0.4", file: tools/tpacker/graph_optimizer/op_split.py}
