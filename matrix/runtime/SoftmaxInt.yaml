# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 3
operator: SoftmaxInt
let:
  # On venusa the kernel widens its input at the start of the workspace, and puts its results far behind that.
  widened_bytes: x.size * (6 if x.dtype == 'int8' else 4)
  results_at: widened_bytes - 4 * x.size + 16 * (trailing if x.dtype == 'int32' else x.size)
  scratch_bytes:
    value: 4 * (x.size + trailing)
    cases:
      - {platforms: [venus], value: 8 * trailing}
      - {platforms: [venusa], value: results_at + 4 * x.size}
  overwritten: >-
    [buffer[2] for buffer in workspace_neighbours
    if buffer[0] < results_at + 4 * x.size and buffer[1] > results_at
    and not (buffer[2] == x.name and x.uses == 1 and not x.is_output)]
conditions:
  - id: dtype
    platforms: [venus, arcs]
    stage: run
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: 4000[02]
    cases:
      - platforms: [arcs]
        since: "3.0.5"
        stage: numerics
        effect: The kernel reports success and writes nothing.
        refusal: ""
      - platforms: [venus]
        refusal: Int8 data type only
        probes: {only: reject, because: "The accepting side needs the HiFi library, and so is a proof."}
  - id: placement
    platforms: [arcs, venusa]
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    advice: Raise --threshold4, or name the tensors in -m as share-mem.
    refusal: "10002"
    probes: {reject: [{options: "-m subject.out:psram"}, {options: "-m anchor.out:psram"}]}
    cases:
      - platforms: [venusa]
        holds: y.shared
        says: The output must lie in shared memory.
        probes: {given: &room {workspace: 4096}, reject: {options: "-m subject.out:psram"}}
      - platforms: [venusa]
        thinker: ==3.0.9
        stage: numerics
        effect: The kernel copies its result in the wrong direction.
        refusal: ""
      - {platforms: [venusa], since: "3.0.10", lifted: true}
  - use: last-axis
    cases:
      - platforms: [venusa]
        thinker: <3.0.10
        probes: {given: {x: "int8[2, 4, 16]", workspace: 4096}}
  - use: counted-axis
  - id: axis-sign
    platforms: [arcs]
    stage: numerics
    holds: axis < 0 or prod(x.shape[1:]) == prod(x.shape[axis:])
    shows: [axis, x.shape]
    says: An axis other than 1 must be written as a negative number.
    effect: The kernel takes every axis that is not negative for axis 1.
    advice: Write dim=-1; no retraining is needed.
    probes: {given: {x: "int8[2, 4, 16]"}, accept: {axis: -1}, reject: {axis: 2}}
  - use: beyond-plan
    platforms: [venusa]
    thinker: <3.0.9
    when: x.dtype == 'int8'
    probes: {accept: *room, reject: {}}
  - use: overrun
    platforms: [venus, arcs, venusa]
    holds: scratch_bytes <= workspace_room
    cases:
      - {platforms: [venus], holds: scratch_bytes <= workspace_room and x.shared and y.shared}
      - {platforms: [arcs], since: "3.0.9", lifted: true}
      - platforms: [venusa]
        holds: >-
          widened_bytes <= workspace_room and len(overwritten) == 0 and (x.dtype != 'int32' or x.size <= 4 * trailing)
        shows: [overwritten, widened_bytes, workspace_room]
      - platforms: [venusa]
        thinker: ==3.0.9
        when: x.dtype == 'int8'
        holds: min(widened_bytes, workspace_bytes + 6 * trailing) + 2 <= workspace_room
        shows: [widened_bytes, workspace_room]
      - {platforms: [venusa], since: "3.0.10", lifted: true}
  - use: softmax-range
  - use: stated-width
    probes: {given: {scale_o: 256}}
    cases:
      - platforms: [venusa]
        thinker: <3.0.10
        probes: {given: {scale_o: 256, workspace: 4096}}
proofs:
  - {id: rows, claim: direct, probe: *room}
  - id: longest
    claim: direct
    probe: {N: 1, F: 2048, scale_o: 8192, workspace: 45056}
  - id: int16
    claim: direct
    platforms: [venusa]
    probe: {x: "int16[4, 16] @ 4096", o_bits: 16, scale_o: 32768, workspace: 4096}
  - id: dynamic
    claim: direct
    probe: {N: t, workspace: 24576, options: "-c t=8:64:8"}
  - id: in-pieces
    claim: direct
    platforms: [venusa]
    since: "3.0.10"
    probe: {N: 200, F: 101, scale_o: 1024, options: --threshold4 4096}
  - {id: most-rows, claim: direct, probe: {N: MANY, F: 4}}
  - {id: most-heads, claim: direct, probe: {x: "int8[MANY, 2, 4]"}}
  - id: longest-rows
    claim: direct
    probe: {N: 1, F: MANY, scale_o: 8192, workspace: 45056}
  - {id: largest, claim: direct, probe: {N: MANY, F: 200, scale_o: 1024}}
  - id: most-rows-with-room
    claim: direct
    probe: {N: MANY, F: 4, workspace: 160000}
