# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 1
operator: GRUInt
summary: One layer and direction of a quantized GRU.
names: [QGRU]
origin: {torch: [nn.GRU], onnx: [GRU]}
quantized: true
inputs: [x, operands*]
outputs:
  y: {scale: scale_o, layout: "'NCHW'"}
  hidden: {dtype: "'float32'", scale: scale_o}
attributes:
  hidden_size: int
  input_size: int
  batch_first: int
  go_forward: {type: int, default: 1}
  num_layers: int
  scale_iw: float
  scale_hw: float
  scale_h: float
shape: recurrent
let:
  w_ih: operands[0]
  w_hh: operands[1]
memory:
  prefetched: true
  workspace: 12 * w_hh.shape[0]
example:
  sizes: {B: 1, T: 8, F: 16}
  inputs:
    x: int8[B, T, F]
    operands:
      - const int8[3 * hidden_size, F]
      - const int8[3 * hidden_size, hidden_size]
      - const int32[3 * hidden_size]
      - const int32[3 * hidden_size]
  attributes:
    hidden_size: 16
    input_size: =x.shape[-1]
    batch_first: 1
    go_forward: 1
    data_bits: 8
    parameter_bits: 8
    o_bits: 8
    scale_x: =x.scale
    scale_iw: 256
    scale_hw: 256
    scale_h: 128
    scale_o: 128
claims:
  - id: direct
    path: end-to-end
    says: Without an initial state it has its own kernel.
conditions:
  - id: attributes
    requires: [batch_first, hidden_size, input_size]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
  - id: input
    tensor: x
    rank: 3
    advice: Keep the batch axis.
    refusal: AssertionError in GRUInt.py:infer_tensor
  - id: bias
    holds: len(inputs) >= 4
    shows: [len(inputs)]
    says: The layer must have a bias.
    advice: Use bias=True.
    refusal: GRUInt operator must have more than three inputs
    probes: {reject: {operands: ["const int8[48, 16]", "const int8[48, 16]"]}}
  - id: operands
    holds: all(tensor.constant and tensor.rank == 2 and tensor.dtype == x.dtype for tensor in [w_ih, w_hh])
    shows: [len(inputs), x.dtype, w_ih.dtype, w_ih.shape]
    consequence: true
    says: The second and third inputs must be constant weight matrices of the input's dtype.
    effect: An initial state is taken for a weight.
    advice: Call the GRU without an initial state, with 8-bit activations and weights.
    refusal: AttributeError in GRUInt.py:pack_params
    probes:
      reject:
        operands: ["int8[1, 1, 16]", "const int8[48, 16]", "const int8[48, 16]", "const int32[48]", "const int32[48]"]
  - use: scale-x
  - use: scale-o
  - id: inner-scales
    holds: is_power_of_two(scale_iw) and is_power_of_two(scale_hw) and is_power_of_two(scale_h)
    says: The scales of the weights and of the state must be present and be powers of two.
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: Scale must be a power of 2
    probes: {reject: {scale_h: 12}}
  - use: known-input-scale
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/GRUInt.py}
