# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: LogSoftmax
conditions:
  - id: dtype
    platforms: [venus]
    stage: run
    tensor: x
    dtype: [float32]
    effect: Once the packer has removed the Dequant before it, the kernel gets integers and aborts.
    advice: Leave log_softmax out of the export, and apply it on the host.
    refusal: SIGABRT.*float data
    probes: {only: reject, because: "The accepting side needs the HiFi library, and so is a proof."}
  - id: measured
    platforms: [venus]
    stage: numerics
    violation: unknown
    holds: x.rank == 2 and axis in [1, -1]
    shows: [x.shape, axis]
    says: It must work on the rows of a matrix.
    advice: Reshape the input to [rows, classes]; no retraining is needed.
proofs:
  - {id: rows, claim: direct, platforms: [venus]}
