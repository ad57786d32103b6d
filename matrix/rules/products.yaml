# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# What the kernels of convolutions, matrix products and pools have in common.
conditions:
  - id: luna-quant
    stage: numerics
    violation: unknown
    holds: platform_quant is None or lower(platform_quant) == 'luna_quant'
    shows: [platform_quant]
    says: Only luna_quant was measured; the kernel does not read the scheme.
    advice: Train with platform_quant set to luna_quant.
  - id: right-shift
    stage: numerics
    holds: scale_o <= scale_x * scale_w
    says: The output scale must not exceed the product of the input and weight scales; the kernel only shifts right.
    effect: The output is wrong, mostly all zero, and no error is reported.
    advice: Lower scale_o to scale_x x scale_w. The extra bits carry no information.
    probes: {given: {scale_x: 32, scale_w: 1}, accept: {scale_o: 32}, reject: {scale_o: 64}}
  - id: long-shift
    stage: numerics
    violation: unknown
    holds: scale_x * scale_w / scale_o <= 2 ** 28
    shows: [scale_x, scale_w, scale_o]
    says: Shifts of more than 28 bits were not measured.
    advice: Calibrate again; such scales leave nothing of the result.
  - id: whole-bias
    when: bias is not None and scale_x * scale_w > 2 ** 23
    where: at very fine scales
    stage: numerics
    violation: unknown
    holds: min(bias.values) > -2 ** 31 and max(bias.values) < 2 ** 31 - 1
    shows: [scale_x, scale_w]
    says: No bias may lie at the limit of 32 bits, where Linger's export cuts it off and its training does not.
    advice: The input or the weights were nearly all zero in calibration. Export with lnnkb.torch.quantize.
  - id: one-sample
    platforms: [arcs, venusa]
    stage: numerics
    holds: x.shape[0] == 1
    shows: [x.shape]
    says: The batch must be 1.
    effect: Only the first sample is computed, and no error is reported.
    advice: Export with a batch of 1 and run the model once per sample; no retraining is needed.
    probes: {reject: {N: 2}}
  - id: int8-output
    stage: numerics
    holds: o_bits is None or o_bits == 8
    says: The output must have 8 bits.
    effect: The packer reserves one byte per element, so the result is saturated to int8.
    advice: Quantize the layer's output to 8 bits.
    refusal: int8 values where
    probes: {reject: {o_bits: 32}}
  - id: int32-bias
    stage: numerics
    holds: bias is None or bias.dtype == 'int32'
    shows: [bias.dtype]
    says: The bias must be int32; the kernel takes it for that.
    advice: Quantize the bias to 32 bits. Widening the stored values keeps the function.
    probes: {reject: {bias: "const int16[M] ~ 30000"}}
  - id: stored-bias
    stage: run
    violation: unknown
    holds: bias is None or (bias.constant and bias.size == output_channels)
    shows: [bias.shape]
    says: Only a stored bias with one value per output was measured.
    advice: Store the bias as a parameter of the layer.
  - id: adjacent-bias
    when: bias is not None and prefetched
    where: with DMA prefetch
    stage: numerics
    holds: w.readers == bias.readers
    shows: [w.uses, bias.uses]
    says: Layers that share weights must share the bias too, and the other way round.
    effect: The prefetch copies what lies behind the weights, so one layer gets a wrong bias.
    advice: Pass --dma_prefetch False, or give each layer its own copy; no retraining is needed.
  - id: four-bit-bias
    platforms: [arcs, venusa]
    when: parameter_bits == 4 and bias is not None
    where: with 4-bit weights and a bias
    stage: numerics
    holds: not prefetched
    shows: [options.dma_prefetch]
    says: DMA prefetch must be off.
    effect: The kernel reads the start of the weights as its bias.
    advice: Pass --dma_prefetch False, or use 8-bit weights; no retraining is needed.
    probes:
      given: {parameter_bits: 4, scale_w: 64}
      accept: {options: --dma_prefetch False}
      reject: {}
  - id: four-bit-size
    platforms: [arcs, venusa]
    when: parameter_bits == 4 and bias is not None
    where: with 4-bit weights and a bias
    stage: numerics
    holds: nibbles_line_up
    shows: [w.shape]
    says: The packed weights must fill whole 16-byte lines.
    effect: The packer pads them without counting the padding, so every later constant is read from the wrong place.
    advice: Use 8-bit weights for this layer. Setting w_bits to 8 keeps the function.
  - id: four-bit-neighbours
    platforms: [arcs, venusa]
    when: parameter_bits == 4 and bias is None
    where: with 4-bit weights
    stage: numerics
    violation: unknown
    holds: nibbles_line_up
    shows: [w.shape]
    says: Unless the packed weights fill whole 16-byte lines, any constant behind them is read from the wrong place.
    advice: Use 8-bit weights for this layer. Setting w_bits to 8 keeps the function.
  - id: weight-buffer
    platforms: [arcs, venusa]
    stage: run
    violation: unknown
    holds: arranged_bytes <= constants.measured_weight_bytes
    shows: [arranged_bytes]
    says: >-
      More than {constants.measured_weight_bytes} bytes of padded weights in one node were not measured; they can crash
      the simulator.
    advice: Lower --threshold1, so that the layer is split.
