# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: GRUInt
let:
  step_bytes:
    value: 65536
    cases:
      - {platforms: [arcs], value: 16384}
conditions:
  - id: prefetch
    use: recurrent-prefetch
    platforms: [venus, arcs, venusa]
    cases:
      - {since: "3.0.9", lifted: true}
      - platforms: [venus]
        lifted: false
        holds: "False"
        says: The runtime always reads four DMA tensors, which the packer never supplies.
        effect: It crashes, with DMA prefetch or without.
        advice: &other-layer Use nn.LSTM or 1-D convolutions; needs retraining.
        probes:
          accept: null
          reject: {options: --dma_prefetch False}
          only: reject
          because: No option avoids the crash.
      - platforms: [venus]
        since: "3.0.10"
        holds: options.dma_prefetch and not all(tensor.shared for tensor in inputs if tensor.constant)
        says: The weights must be prefetched by DMA.
        effect: The runtime reads a DMA tensor that the packer does not supply, and crashes.
        advice: Leave --dma_prefetch on, and the parameters in PSRAM.
        probes:
          accept: {}
          reject: [{options: --dma_prefetch False}, {options: "-m params:share-mem"}]
          only: null
          because: ""
  - use: state-outputs
  - id: kernel
    stage: numerics
    holds: "False"
    says: The kernel is wrong for every input.
    effect: It reads the weights untransposed after the packer transposed them, and feeds its gates at the wrong scale.
    advice: *other-layer
    alternative: LSTMInt/direct
    probes:
      reject: {options: --dma_prefetch False}
      only: reject
      because: No graph gives the right values.
    cases:
      - since: "3.0.9"
        holds: has('has_hidden')
        shows: []
        says: The layer must have been trained with Linger 3.0.8 or later, which writes has_hidden.
        effect: >-
          The kernel applies the reset gate before the recurrent product, and older Linger after it, as PyTorch does.
        advice: Fine-tune and export with Linger 3.0.9, which trains the chip's own variant.
        alternative: GRUInt/direct
        probes: {accept: {has_hidden: 0}, reject: {}, only: null, because: ""}
      - {platforms: [venusa], since: "3.0.9", lifted: true}
      - {platforms: [venus], thinker: <3.0.10, lifted: true}
      - platforms: [venus]
        since: "3.0.10"
        effect: The kernel's update gate weighs the new value, where that of PyTorch and older Linger weighs the old.
  - id: output-placement
    platforms: [venus, venusa]
    since: "3.0.9"
    stage: run
    holds: y.shared
    shows: [y.memory]
    says: The output must lie in shared memory.
    effect: The kernel returns 50000.
    advice: Raise --threshold4, or name the tensor in -m as share-mem.
    refusal: ret = 50000
    probes: {reject: {options: "-m subject.out:psram"}}
    cases: &from-tenth [{platforms: [venus], thinker: <3.0.10, lifted: true}]
  - id: batch
    platforms: [arcs, venusa]
    since: "3.0.9"
    stage: numerics
    holds: batch == 1 or batch_first == 1
    shows: [x.shape, batch_first]
    says: A batch above 1 must be the first axis.
    effect: The kernel expects the batch behind the features, and moves it there only for batch_first.
    advice: Use batch_first=True, or a batch of 1.
    probes: {given: {has_hidden: 0, B: 2}, reject: {batch_first: 0}}
  - id: large-batch
    platforms: [arcs, venusa]
    since: "3.0.9"
    when: batch_first == 1 and batch != 1
    where: with a batch above 1
    stage: run
    holds: max(x.size, y.size) <= step_bytes
    shows: [x.shape, y.shape, step_bytes]
    says: The input and the output must each fit one step of the accelerator.
    effect: The kernel transposes each of them in one piece, and crashes.
    advice: Run the layer on one sequence at a time; no retraining is needed.
    refusal: SIGSEGV
    probes:
      given: {has_hidden: 0, B: 2, F: 64, hidden_size: 64, T: 512}
      accept: {}
      reject: [{F: 65, hidden_size: 4}, {F: 4, hidden_size: 65}]
    cases:
      - platforms: [arcs]
        probes: {given: {has_hidden: 0, B: 2, F: 64, hidden_size: 64, T: 128}}
  - id: last-state
    since: "3.0.9"
    stage: numerics
    holds: hidden is None or (hidden.uses == 0 and not hidden.is_output)
    shows: []
    says: The last state must not be used.
    effect: The packer types it as float32, while the kernel writes int8 or nothing.
    advice: Take the last step of the output sequence, which is the same; no retraining is needed.
    probes:
      given: {has_hidden: 0, as: layer}
      reject: {after: [{op: Reshape, x: "@layer.1", shape: "int64 = [1, -1]"}]}
    cases: *from-tenth
  - id: state-scale
    since: "3.0.9"
    stage: numerics
    holds: scale_o == scale_h
    says: Attributes scale_o and scale_h must be equal.
    effect: The kernel gives its state as it is, and the next layer reads it at scale_o.
    advice: Let `lnnkb fix` give the readers scale_h, which is the scale of the values; no retraining is needed.
    probes: {given: {has_hidden: 0}, reject: [{scale_h: 64}, {scale_o: 64}]}
    cases: *from-tenth
  - id: float-state
    platforms: [arcs, venusa]
    since: "3.0.9"
    when: has_state
    where: with an initial state
    stage: numerics
    holds: operands[0].dtype != 'float32'
    shows: ["operands[0].dtype"]
    says: The state must be quantized.
    effect: The kernel reads the bytes of the floats as int8 values.
    advice: Put a Quant at scale_h ahead of it; no retraining is needed.
    probes:
      given:
        has_hidden: 1
        operands:
          - int8[1, 1, 16] @ 128
          - const int8[48, 16]
          - const int8[48, 16]
          - const int32[48]
          - const int32[48]
      reject:
        operands:
          - float32[1, 1, 16]
          - const int8[48, 16]
          - const int8[48, 16]
          - const int32[48]
          - const int32[48]
  - id: state
    since: "3.0.9"
    when: has_state
    where: with an initial state
    stage: numerics
    violation: unknown
    holds: >-
      batch == 1 and operands[0].dtype == 'int8' and operands[0].scale == scale_h and not operands[0].constant
      and operands[0].uses == 1 and not operands[0].is_output
    shows: ["operands[0].dtype", "operands[0].scale", scale_h]
    says: The state must be computed or fed as int8 at scale_h, for this layer alone and for one sequence.
    effect: The kernel works in the state's own buffer.
    advice: Make the state an input of the model.
    cases:
      - platforms: [venus]
        holds: "False"
        says: An initial state is right only if it is all zeros.
        effect: The runtime does not pass it on to the kernel.
        advice: Write the cell out as linear layers and gates.
  - id: widths
    since: "3.0.9"
    stage: numerics
    violation: unknown
    holds: >-
      x.dtype == 'int8' and o_bits in [None, 8] and parameter_bits in [None, 8] and scale_o == scale_h
      and len(inputs) >= 5 and min(scale_x * scale_iw, scale_h * scale_hw) >= (2048 if target.family == 'venus' else 1)
    shows: [x.dtype, o_bits, parameter_bits, scale_o, scale_h]
    says: >-
      Only 8-bit layers with both biases and scale_o equal to scale_h were measured, on venus with gates at a scale of
      2048 or more.
    advice: Use Linger's defaults for the layer; needs retraining.
proofs:
  - id: runs
    claim: direct
    platforms: [arcs, venusa]
    thinker: <3.0.9
    reaches: ran
    probe: {options: --dma_prefetch False}
  - id: forward
    claim: direct
    since: "3.0.9"
    probe: {has_hidden: 0}
    cases: *from-tenth
  - id: backward
    claim: direct
    since: "3.0.9"
    probe: {has_hidden: 0, x: "int8[5, 1, F]", F: 21, hidden_size: 27, batch_first: 0, go_forward: 0}
    cases: *from-tenth
  - id: initial-state
    claim: direct
    platforms: [arcs, venusa]
    since: "3.0.9"
    probe:
      has_hidden: 1
      operands:
        - int8[1, 1, 16] @ 128
        - const int8[48, 16]
        - const int8[48, 16]
        - const int32[48]
        - const int32[48]
  - id: finer-input
    claim: direct
    since: "3.0.9"
    probe: {has_hidden: 0, T: 300, scale_iw: 32768}
    cases: *from-tenth
  - id: most-steps
    claim: direct
    probe: {has_hidden: 0, T: =MANY // 8 + 1, F: 4, hidden_size: 4}
  - id: most-steps-first
    claim: direct
    probe: {has_hidden: 0, x: "int8[MANY // 8 + 1, 1, F]", F: 4, hidden_size: 4, batch_first: 0}
  - id: most-features
    claim: direct
    probe: {has_hidden: 0, T: 2, F: MANY, hidden_size: 4, scale_iw: 8192}
  - {id: most-units, claim: direct, probe: {has_hidden: 0, T: 2, hidden_size: MANY}}
  - id: largest
    claim: direct
    probe: {has_hidden: 0, T: =MANY // 16 + 1, F: 512, scale_iw: 8192, hidden_size: 16}
  - id: largest-output
    claim: direct
    probe: {has_hidden: 0, T: =MANY // 16 + 1, F: 4, hidden_size: 128}
