# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 1
operator: SoftmaxInt
let:
  scratch_bytes:
    - {platforms: [arcs], value: 4 * (x.size + trailing)}
    - {when: x.dtype == 'int8', value: 22 * x.size}
    - value: 20 * x.size
conditions:
  - id: dtype
    platforms: [arcs]
    stage: run
    tensor: x
    dtype: [int8]
    advice: Set Linger's activation bits to 8; needs retraining.
    refusal: ":40000"
  - &placement
    id: placement
    platforms: [arcs]
    stage: run
    holds: x.shared and y.shared
    shows: [x.memory, y.memory]
    says: Input and output must lie in shared memory.
    advice: Raise --threshold4, or name the tensors in -m as share-mem.
    refusal: ":10002"
    probes: {reject: {options: "-m subject.out:psram"}}
  - {<<: *placement, platforms: [venusa], holds: y.shared, says: The output must lie in shared memory.}
  - use: last-axis
  - id: axis-sign
    platforms: [arcs]
    stage: numerics
    holds: axis < 0 or prod(x.shape[1:]) == prod(x.shape[axis:])
    shows: [axis, x.shape]
    says: An axis other than 1 must be written as a negative number.
    effect: The kernel takes every axis that is not negative for axis 1.
    advice: Write dim=-1; no retraining is needed.
    probes: {given: {x: "int8[2, 4, 16]"}, accept: {axis: -1}, reject: {axis: 2}}
  - {use: overrun, platforms: [arcs, venusa], holds: scratch_bytes <= workspace_room}
  - use: softmax-range
  - {use: stated-width, platforms: [arcs, venusa], probes: {given: {scale_o: 256}}}
proofs:
  - {id: rows, claim: direct, platforms: [arcs, venusa]}
  - {id: longest, claim: direct, platforms: [arcs, venusa], probe: {N: 1, F: 2048, scale_o: 8192}}
  - {id: int16, claim: direct, platforms: [venusa], probe: {x: "int16[4, 16] @ 4096", o_bits: 16, scale_o: 32768}}
