# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
conditions:
  - id: rounding
    stage: numerics
    holds: quant_mode is None or lower(quant_mode) == 'floor_add'
    says: Attribute quant_mode must be floor_add.
    effect: The kernel always rounds half up, so many values are off by one step.
    advice: Train and export with Linger's default rounding, floor_add.
    probes: {reject: {quant_mode: floor}}
  - id: stated-width
    stage: numerics
    holds: o_bits is None or o_bits == 8 * y.item_bytes
    shows: [o_bits, y.dtype]
    says: Attribute o_bits must be the width that the packer gives the output.
    effect: The packer ignores o_bits, so the result saturates at another range than in training.
    advice: Give this layer's input and output the same activation bits; needs retraining.
    probes: {reject: {o_bits: 16}}
  - id: second-scale
    stage: numerics
    graph: loaded
    violation: unknown
    holds: b.scale is None or b.scale == scale_y
    says: Attribute scale_y must be the scale that the producer gave the second input.
    effect: The packer overwrites that tensor's scale, for its producer and its other readers too.
    advice: Keep the tensor quantized between the two layers, with no float operation in between, and export again.
  - id: overrun
    stage: run
    violation: unknown
    holds: workspace_bytes <= workspace_room
    says: The scratch memory that the kernel writes must end before the next buffer in use, and within the plan.
    effect: >-
      The packer reserves less than the kernel writes, and in this model's plan the extra bytes may overwrite data that
      is still needed.
    advice: Run `lnnkb gate` with a simulator, to see whether the results suffer.
  # The operator defines scratch_bytes: how far the kernel writes from the start of the workspace.
  - id: beyond-plan
    stage: run
    holds: scratch_bytes <= workspace_end
    says: The scratch memory that the kernel writes must end within the planned shared memory.
    effect: The packer reserves less than the kernel writes. On a board, the excess overwrites the firmware's own data.
    advice: Let `lnnkb fix` make the workspace larger; no retraining is needed.
    refusal: wrote beyond its shared memory
  # The operator defines buffered_bytes: what the kernel library copies of the input.
  - id: input-buffer
    platforms: [arcs]
    stage: numerics
    simulator_only: true
    holds: buffered_bytes <= limits.simulated_input_bytes
    shows: [x.shape, buffered_bytes]
    says: The input must not exceed {limits.simulated_input_bytes} bytes.
    effect: The kernel library copies it to a buffer of that size, and then overwrites the excess with the weights.
    advice: Compute the map in bands of rows, and concatenate them; no retraining is needed.
  - id: same-memory
    stage: run
    holds: x.memory == y.memory
    says: Input and output must lie in the same memory.
    effect: The kernel cannot copy, and returns 30002.
    advice: Name both tensors or neither in -m, or use reshape, which can copy.
    refusal: "30002"
    probes: {reject: {options: "-m subject.out:psram"}}
  - id: q7-output
    stage: numerics
    attribute: scale_o
    one_of: [128]
    effect: The kernel always writes 128 steps per unit, so every value is off by the ratio.
    advice: Export with Linger 3.0.9 and 8-bit activations, which fixes this scale at 128 on arcs and venusa.
    probes: {accept: {scale_o: 128}, reject: {scale_o: 256}}
  - id: last-axis
    stage: numerics
    holds: prod(x.shape[axis % x.rank + 1:]) == 1
    shows: [axis, x.shape]
    says: The axis must be the last one that is longer than 1.
    effect: The kernel normalises over that axis and all later ones together.
    advice: Move the axis to the end with permute, and use dim=-1; no retraining is needed.
    probes: {given: {x: "int8[2, 4, 16]"}, reject: {axis: -2}}
    cases: [{platforms: [venus], probes: {reject: {axis: 1}}}]
  - id: counted-axis
    platforms: [venus]
    stage: numerics
    violation: unknown
    holds: dim == -1 or (dim == 1 and x.rank == 2)
    shows: [dim, x.shape]
    says: Attribute dim must be -1, or 1 on a matrix; the kernel counts other axes in its own way.
    advice: Move the axis to the end with permute, and use dim=-1; no retraining is needed.
  - id: softmax-range
    stage: numerics
    violation: unknown
    holds: 2 ** (8 * x.item_bytes - 1) <= 64 * scale_x <= 2 ** 31 and scale_o <= constants.finest_scale
    shows: [x.dtype, scale_x, scale_o]
    says: The input's range must lie within -64 to 64, and scale_o must be at most {constants.finest_scale}.
    effect: The kernel saturates larger inputs, and has 15 fractional bits of result.
    advice: Clamp the logits during training, so that Linger picks a finer input scale.
  - id: state-outputs
    stage: run
    violation: unknown
    holds: len(outputs) == recorded_outputs
    shows: [len(outputs)]
    says: A recurrent layer must keep the outputs for its last state, even if nothing reads them.
    effect: The kernel keeps its state in the next tensor that it finds.
    advice: Use Linger's export without removing outputs from its nodes.
  - id: recurrent-prefetch
    platforms: [arcs, venusa]
    stage: run
    holds: not options.dma_prefetch or all(tensor.shared for tensor in inputs if tensor.constant)
    shows: [options.dma_prefetch]
    says: A recurrent layer needs --dma_prefetch False.
    effect: The runtime reads four DMA tensors where the packer supplies one, and crashes.
    advice: Pack with --dma_prefetch False, or with -m params:share-mem.
    refusal: SIGSEGV
    probes: {accept: {options: --dma_prefetch False}, reject: {}}
