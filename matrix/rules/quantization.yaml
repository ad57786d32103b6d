# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
conditions:
  - id: platform-quant
    platforms: [venus]
    thinker: <3.1.0
    attribute: platform_quant
    required: true
    one_of: [luna_quant, normal_quant, tf_quant, qmax_quant, qshift_quant]
    says: The node must carry platform_quant, normally luna_quant.
    advice: Linger 3 never writes it. Add platform_quant="luna_quant" to the node; no retraining is needed.
    refusal: Unknown enum name.* for QuantType
    probes: {reject: {platform_quant: null}}
    cases:
      - thinker: ==3.0.9
        when: has('quant_mode')
        attribute: quant_mode
        says: The packer reads quant_mode in place of platform_quant, and so knows no rounding mode such as floor_add.
        advice: Replace quant_mode by platform_quant="luna_quant" on the node; no retraining is needed.
        probes: {accept: {quant_mode: luna_quant}, reject: {quant_mode: floor_add}}
      - since: "3.0.10"
        one_of: [luna_quant]
        says: A node without quant_mode must carry platform_quant, as luna_quant.
        advice: Export with Linger 3, which writes quant_mode.
        refusal: Unknown enum name.* for RoundMethod
      - since: "3.0.10"
        when: has('quant_mode')
        attribute: quant_mode
        one_of: [floor, floor_add, round, ceil, luna_quant]
        says: Attribute quant_mode must be floor, floor_add, round, ceil or luna_quant.
        probes:
          given: {platform_quant: null}
          accept: {quant_mode: floor_add}
          reject: {quant_mode: other}
  - id: quant-mode
    platforms: [arcs, venusa]
    when: has('platform')
    attribute: quant_mode
    required: true
    one_of: [floor, floor_add, round, ceil]
    advice: Export with Linger 3, which writes quant_mode.
    refusal: "Unknown enum name.* for RoundMethod|Missing required attribute: quant_mode"
    probes: {reject: [{quant_mode: null}, {quant_mode: other}]}
  # The same, as the packer asks it of operators with two computed operands.
  - id: operand-rounding
    platforms: [arcs, venusa]
    when: has('platform')
    attribute: quant_mode
    one_of: [floor, floor_add, round, ceil]
    advice: Export with Linger 3, which writes quant_mode.
    refusal: Unknown enum name.* for RoundMethod
    cases:
      - thinker: ==3.0.9
        required: true
        probes: {reject: [{quant_mode: null}, {quant_mode: other}]}
      - {since: "3.0.10", required: true, one_of: [], refusal: "Missing required attribute: quant_mode"}
  - id: scale-x
    attribute: scale_x
    required: true
    power_of_two: true
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: &power-of-two power of 2$|^AssertionError in \w+\.py:infer_tensor$
  - id: scale-y
    attribute: scale_y
    required: true
    power_of_two: true
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: *power-of-two
  - id: scale-w
    attribute: scale_w
    required: true
    power_of_two: true
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: *power-of-two
  - id: scale-o
    attribute: scale_o
    required: true
    power_of_two: true
    advice: Train with Linger's power-of-two quantizer; needs retraining.
    refusal: *power-of-two
  # The packer marks a scale as unset with the exponent -1, so a real scale of 0.5 is never compared.
  - id: input-scale
    consequence: true
    holds: x.scale is None or x.scale == 0.5 or x.scale == scale_x
    says: Attribute scale_x must be the scale that the producer gave the input.
    advice: Keep the tensor quantized between the two layers, with no float operation in between, and export again.
    refusal: &mismatch "[Ss]cale (mismatch|must match|does not match)|scale of tensor must be same"
    probes: {reject: {scale_x: 64}}
  - id: known-input-scale
    consequence: true
    holds: x.scale == scale_x or (x.scale is None and scale_x == 0.5)
    says: The input must come from a node that gives it the scale scale_x.
    advice: Keep the tensor quantized between the two layers, with no float operation in between, and export again.
    refusal: *mismatch
    probes: {reject: {scale_x: 64}}
  - id: input-bits
    attribute: data_bits
    required: true
    one_of: [8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: must match data bits
  - id: weight-bits
    attribute: parameter_bits
    required: true
    one_of: [4, 8]
    advice: Set Linger's weight bits to 8; needs retraining.
    refusal: must match weight bits|does not support this type
  - id: output-bits
    attribute: o_bits
    required: true
    one_of: [8, 16, 32]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: o_bits value|Output bits must|^AssertionError in \w+\.py:infer_tensor$
  - id: four-bit-range
    platforms: [arcs, venusa]
    when: parameter_bits == 4
    where: with 4-bit weights
    holds: min(w.values) >= -8 and max(w.values) <= 7
    shows: [min(w.values), max(w.values)]
    says: Every weight must be -8 to 7.
    advice: Linger 3.0.4 writes 8-bit values under w_bits=4. Export with Linger 3.0.9, or use 8-bit weights.
    refusal: must be 4-bit integers
  - id: live-input
    holds: not all_constant
    says: An input must be computed at run time; the packer cannot fold this operator.
    advice: Compute the constant in PyTorch before the export, and store it with register_buffer.
    refusal: ^NotImplementedError|no attribute 'forward'
attributes:
  platform: {type: string, means: The chip that the node was exported for.}
  platform_quant: {type: string, means: The quantization scheme; Linger 1 writes it and Linger 3 does not.}
  quant_mode: {type: string, means: The rounding mode.}
  scale_x: {type: float, aliases: [scale_i], means: Integer steps per real unit of the first input.}
  scale_y: {type: float, means: The same for the second input.}
  scale_w: {type: float, means: The same for the weights.}
  scale_o: {type: float, means: The same for the output.}
  data_bits: {type: int, aliases: [x_bits], means: Bits of the input.}
  parameter_bits: {type: int, aliases: [w_bits], means: Bits of the weights.}
  o_bits: {type: int, means: Bits of the output.}
