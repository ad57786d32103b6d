# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: LSTMInt
summary: One layer and direction of a quantized LSTM.
names: [QLSTM]
origin:
  torch: [nn.LSTM]
  onnx: [LSTM]
quantized: true
inputs: [x, operands*]
outputs:
  y:
    scale: scale_o
    packer_shape:
      cases:
        - {thinker: <3.0.10, value: "[1, steps, hidden_size]"}
        - {thinker: <3.0.6, value: "[1, x.shape[2] if batch_first != 0 else x.shape[1], hidden_size]"}
  hidden: {dtype: "'int8'", scale: scale_o, packer_shape: "[1, 1, hidden_size]"}
  cell:
    dtype: "'int32'"
    scale:
      value: scale_h
      cases:
        - {since: "3.0.12", when: scale_c is None, value: 32768}
        - {since: "3.0.12", when: scale_c is not None, value: scale_c}
    packer_shape: "[1, 1, hidden_size]"
attributes:
  hidden_size: int
  input_size: int
  batch_first: int
  go_forward: {type: int, default: 1}
  num_layers: int
  has_hidden: {type: int, means: Written from Linger 3.0.8 on.}
  scale_iw: float
  scale_hw: float
  scale_h: float
  scale_c: float
shape: recurrent
let:
  # The packer finds the weights by counting: six inputs begin with lengths, eight with lengths and both states.
  parameters:
    value: operands[3:] if len(inputs) == 8 else operands[1:] if len(inputs) == 6 else operands
    cases:
      - {since: "3.0.11", value: "operands[-4:]"}
  w_ih: parameters[0]
  w_hh: parameters[1]
  steps: x.shape[0 if batch_first == 0 else 1]
  batch: x.shape[1 if batch_first == 0 else 0]
memory:
  workspace:
    value: 32 * hidden_size + sum(tensor.bytes for tensor in parameters[:4])
    cases:
      - {thinker: ==3.0.6, value: 32 * hidden_size}
      - {platforms: [venus], value: 32 * hidden_size}
  prefetched: true
example:
  sizes: {B: 1, T: 8, F: 16}
  inputs:
    x: int8[B, T, F]
    operands:
      - const int8[4 * hidden_size, F]
      - const int8[4 * hidden_size, hidden_size]
      - const int32[4 * hidden_size]
      - const int32[4 * hidden_size]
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
  - use: platform-quant
  - id: platform-quant
    use: some-rounding
  - use: quant-mode
  - id: attributes
    requires: [batch_first, hidden_size, input_size]
    advice: Write each attribute out, as Linger does.
    refusal: Missing required attribute
  - id: input
    tensor: x
    rank: 3
    advice: Keep the batch axis.
    refusal: Input must be a 3D tensor
  - id: bias
    holds: len(inputs) >= 5
    shows: [len(inputs)]
    says: The layer must have both biases.
    advice: Use bias=True.
    refusal: LSTMInt operator must have more than 3 inputs
    probes: {reject: {operands: ["const int8[64, 16]", "const int8[64, 16]"]}}
  - id: operands
    consequence: true
    holds: x.dtype == w_ih.dtype and x.dtype == w_hh.dtype
    shows: []
    says: An LSTM must be called without an initial state, on 8-bit activations and weights.
    effect: The packer takes a state for the weights.
    advice: Leave the state out, or let lnnkb.torch.adapt write a cell that takes its state in and gives it out.
    refusal: Input, i2h_w, and h2h_w must have the same dtype
    probes:
      reject:
        - operands:
            - int8[1, 1, 16]
            - int32[1, 1, 16]
            - const int8[64, 16]
            - const int8[64, 16]
            - const int32[64]
            - const int32[64]
        - {operands: ["const int16[64, 16]", "const int8[64, 16]", "const int32[64]", "const int32[64]"]}
    cases:
      - since: "3.0.11"
        says: Input and weights must have one dtype.
        effect: ""
        advice: Use 8-bit activations and weights.
        probes: {reject: {x: "int16[1, 8, 16]"}}
      - since: "3.1.0"
        holds: all(tensor.dtype == 'int8' for tensor in [x, w_ih, w_hh])
        says: Input and weights must be int8.
  - use: scale-x
  - use: scale-o
  - id: inner-scales
    holds: is_power_of_two(scale_iw) and is_power_of_two(scale_hw) and is_power_of_two(scale_h)
    says: The scales of the weights and of the state must be present and be powers of two.
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: scale must be a power of 2
    probes: {reject: [{scale_h: 12}, {scale_iw: 12}, {scale_hw: 12}]}
  - use: input-scale
  - id: cell-scale
    thinker: ">=3.0.12,<3.1.0"
    holds: scale_c is None or is_power_of_two(scale_c)
    shows: [scale_c]
    says: The scale of the cell must be a power of two.
    advice: Export again.
    refusal: cell state scale must be a power of 2
    probes: {reject: {scale_c: 12}}
  - id: initial-state
    since: "3.1.0"
    holds:
      - scale_c in [None, constants.finest_scale]
      - >-
        len(inputs) < 7 or [[it.dtype, it.scale] for it in operands[-6:-4]]
        == [['int8', scale_h], ['int32', constants.finest_scale]]
    shows: [len(inputs), scale_c]
    says: >-
      The cell must be int32 at the scale {constants.finest_scale}, and an initial hidden state must be int8 at scale_h.
    advice: Call the LSTM without an initial state.
    refusal: ^AssertionError
    probes: {reject: {scale_c: 128}}
  - use: single-sample
    holds: batch == 1
    probes: {reject: {B: 2}}
  - id: kept-state-scale
    since: "3.1.0"
    holds: scale_o == scale_h
    says: The output and the hidden state must have one scale.
    advice: Give both one scale before the export; needs calibrating again.
    refusal: ^AssertionError
    probes: {reject: {scale_h: 64}}
  - use: shared-tensors
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/LstmInt.py}
  - {thinker: "3.0.11", file: tools/tpacker/graph_analysis/ops/LstmInt.py}
  - {thinker: "3.0.12", file: tools/tpacker/graph_analysis/ops/LstmInt.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph_analysis/ops/LstmInt.py}
