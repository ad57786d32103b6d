# yaml-language-server: $schema=../../schema/diagnostics.schema.json
# The runtime prints the same lines on a board as in the simulator, and simulator.yaml has those and the status codes.
format_version: 3
title: A board's serial log
tools:
  - name: board
    stage: run
    begins: "Thinker version: |memory plan: entries="
    succeeds: "lnnkb-self-test/1 .* result=pass|best score: "
    caveat: Only the self-test of `lnnkb firmware` compares values. If its line says bits=64, it ran on a computer.
signatures:
  - id: small-pool
    pattern: '(PSRAM|share) pool too small: need=\d+|lnnkb-self-test/1 .* result=small-pool'
    example: "PSRAM pool too small: need=70144 configured=65536"
    means: >-
      The runtime asks for more memory than the firmware has reserved.
      The SDK's sample stops at the first block that does not fit, so the whole need can be larger than the line says.
    causes:
      - cause: environment
        reason: The firmware's page gives both pools, with the runtime's own tables.
        next: &firmware lnnkb firmware MODEL -p PLATFORM --name model --out-dir firmware
      - cause: threshold
        reason: Other options of the packer move tensors between the two memories.
        next: lnnkb fix MODEL -o fixed.onnx -p PLATFORM --budget arcs-sdk
  - id: unknown-memory
    pattern: unsupported memory plan entry
    example: "unsupported memory plan entry: idx=2 dev_type=0 size=4096"
    means: The package places tensors in a memory for which the sample has no pool.
    causes:
      - {cause: threshold, reason: Do not place a tensor in flash with -m., next: lnnkb check MODEL -p PLATFORM}
  - id: sample-does-not-fit
    pattern: "unexpected (input|output|output size): |MODEL_SIZE is 0"
    example: "unexpected input: dtype=0x6901 bytes=1024 expected=3072"
    means: The sample's code, or its settings, are written for another model than the one that was flashed.
    causes:
      - {cause: environment, reason: Write the code for your own model., next: *firmware}
  - id: dma-start
    pattern: \bdma_init failed
    example: dma_init failed
    means: The firmware could not claim the DMA channel that copies weights for the NPU.
    causes:
      - {cause: environment, reason: Another driver may hold that channel; the model is not at issue., next: *firmware}
  - id: self-test-setup
    pattern: lnnkb-self-test/1 .* result=(bad-pointer|not-initialised)
    example: lnnkb-self-test/1 model=kws calls=0/2 result=bad-pointer
    means: The model's init function was not called, or was given a pointer that is null or not aligned.
    causes:
      - {cause: environment, reason: "The pools need 64 bytes of alignment, and the package 16.", next: *firmware}
  - id: self-test-release
    pattern: lnnkb-self-test/1 .* result=other-release
    example: lnnkb-self-test/1 model=kws thinker=3.0.10 calls=0/2 result=other-release
    means: The runtime is of the release that the line names, and the package was made by another.
    causes:
      - {cause: environment, reason: Write the firmware again with the packer of that release., next: *firmware}
  - id: self-test-package
    pattern: lnnkb-self-test/1 .* result=damaged-package
    example: lnnkb-self-test/1 model=kws calls=0/2 result=damaged-package
    means: The bytes at the package's address are not those that the C was written for.
    causes:
      - cause: environment
        reason: The package was not flashed, lies at another address, or comes from another run than the C.
        next: *firmware
  - id: self-test-values
    stage: numerics
    pattern: lnnkb-self-test/1 .* result=wrong-output
    example: lnnkb-self-test/1 model=kws calls=1/2 result=wrong-output
    means: The runtime computed other values than the known ones. The line counts the calls that were right.
    causes:
      - cause: environment
        reason: A pool may lie in the wrong memory, or the data cache may be on. The SDK's sample turns it off.
        next: *firmware
      - cause: toolchain
        reason: The chip may compute otherwise than the simulator. That is worth a report.
        next: &bundle lnnkb bundle MODEL -p PLATFORM --out-dir bundle
  - id: self-test-error
    stage: run
    pattern: lnnkb-self-test/1 .* result=runtime-error
    example: lnnkb-self-test/1 model=kws calls=0/2 result=runtime-error
    means: A call into the runtime failed. The lines before this one have its status code.
    causes:
      - {cause: toolchain, reason: The package was accepted and then could not be run., next: *bundle}
  - id: stopped
    pattern: \b(?P<call>tForward)\b.*[ =](?P<status>20221109)\b
    example: "tForward(executor) failed: 20221109"
    means: The firmware itself ended the call.
    causes:
      - {cause: environment, reason: Call tExecutorStart before the next call., next: *firmware}
  - id: firmware-call
    stage: run
    pattern: '\b(?P<call>t[A-Z]\w+)(\(.*\))? failed: (?P<status>-1|4003|10002|[234]000[012]|50000)\b'
    example: "tCreateExecutor(model, &executor, memory_list, num_memory) failed: -1"
    means: A call into the runtime returned an error.
    causes:
      - cause: environment
        reason: The runtime may be of another release than the packer, or the call may be wrong.
        next: *firmware
      - {cause: toolchain, reason: The package was accepted and then could not be run., next: *bundle}
    broad: true
