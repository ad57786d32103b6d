# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: align-state
summary: Takes a state in at the scale at which it leaves, and rescales it to the scale that was trained.
grade: approximate
error: >-
  The state input gets the precision and the range of the state output, so a state that no earlier call gave is rounded
  or cut to those. A chain of calls from zeros equals Linger's, and keeps the narrower range and the coarser step of the
  two scales, as Linger's does. A state that this would cut to less than half of its range is not aligned.
removes: [Graph/state-scale]
order: 30
function: align_state
probes:
  - id: finer-input
    probe:
      op: iqAdd
      b: int8[1, 8, 4, 4] @ 64
      scale_o: 32
      as: kept
      carries: {input1: kept}
  - id: coarser-input
    probe:
      op: iqMul
      b: int8[1, 8, 4, 4] @ 16
      scale_o: 32
      after: [{op: iqAdd, b: "@in", as: kept}]
      carries: {input1: kept}
