# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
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
    writes_astray: true
    holds: axis % x.rank == x.rank - 1 and x.shape[0] == 1 and x.rank > 1
    shows: [axis, x.shape]
    says: The axis must be the last, and the first must have length 1.
    effect: For another axis the kernel writes a single pair. For a batch the output is too short to hold the indices.
    advice: Reshape to [1, rows, classes] and use dim=-1.
    probes:
      given: {dequant: false}
      reject: [{x: "int8[1, 8, 2]", axis: 1}, {N: 2}]
      guards: [x.rank > 1]
      only: reject
      because: The runtime has no form that gives the indices alone.
    cases:
      - since: "3.0.10"
        holds: x.shape[0] == 1 and x.rank > 1
        says: The first axis must have length 1.
        effect: For a batch the output is too short to hold the indices.
        probes: {reject: {N: 2}}
  - id: placement
    platforms: [venusa]
    since: "3.0.5"
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    effect: The kernel returns 40002.
    advice: Raise --threshold4, or name the tensors in -m as share-mem.
    refusal: ret = 40002
    probes:
      given: {dequant: false}
      reject: [{options: "-m anchor.out:psram"}, {options: "-m subject.out:psram"}]
  - id: dtype
    stage: run
    violation: unknown
    tensor: x
    dtype: [int8]
    advice: Use 8-bit activations.
proofs:
  - {id: runs, claim: direct, reaches: ran, probe: {dequant: false}}
  - id: most-rows
    claim: direct
    reaches: ran
    probe: {x: "int8[1, MANY, 4]", dequant: false}
  - id: longest-rows
    claim: direct
    reaches: ran
    probe: {F: MANY, dequant: false}
