# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: GRUInt
conditions:
  - id: prefetch
    use: recurrent-prefetch
  - id: prefetch
    platforms: [venus]
    stage: run
    holds: "False"
    says: The runtime always reads four DMA tensors, which the packer never supplies.
    effect: It crashes, with DMA prefetch or without.
    advice: &other-layer Use nn.LSTM or 1-D convolutions; needs retraining.
    refusal: SIGSEGV
    probes:
      reject: {options: --dma_prefetch False}
      only: reject
      because: No option avoids the crash.
  - id: kernel
    platforms: [arcs, venusa]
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
proofs:
  - id: runs
    claim: direct
    platforms: [arcs, venusa]
    reaches: ran
    probe: {options: --dma_prefetch False}
