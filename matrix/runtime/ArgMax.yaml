# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: ArgMax
conditions:
  - id: pairs
    stage: numerics
    holds: "False"
    says: The result is not ONNX's. It is int32, with all the maxima first and then all their indices.
    advice: Read the indices from the second half of the output, or leave argmax to the host.
    probes:
      reject: {dequant: false}
      only: reject
      because: The runtime has no form that gives the indices alone.
  - id: last-axis
    stage: numerics
    holds: axis % x.rank == x.rank - 1 and x.shape[0] == 1 and x.rank > 1
    shows: [axis, x.shape]
    says: The axis must be the last, and the first must have length 1.
    effect: For another axis the kernel writes a single pair. For a batch the output is too short to hold the indices.
    advice: Reshape to [1, rows, classes] and use dim=-1.
    probes:
      reject: {x: "int8[1, 8, 2]", axis: 1, dequant: false}
      only: reject
      because: The runtime has no form that gives the indices alone.
  - id: dtype
    stage: run
    violation: unknown
    tensor: x
    dtype: [int8]
    advice: Use 8-bit activations.
proofs:
  - {id: runs, claim: direct, reaches: ran, probe: {dequant: false}}
