# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-state
summary: Quantizes a GRU's initial state, which Linger 3.0.8 exports in floats.
grade: approximate
error: A state beyond 8 bits at scale_h is cut off. One that an earlier call gave never is.
removes: [GRUInt/float-state]
order: 30
function: quantize_initial_state
platforms: [arcs, venusa]
since: "3.0.9"
probes:
  - id: input
    probe:
      op: GRUInt
      has_hidden: 1
      operands: ["float32[1, 1, 16]", "const int8[48, 16]", "const int8[48, 16]", "const int32[48]", "const int32[48]"]
