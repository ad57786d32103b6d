# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: quantize-softmax
summary: Takes a float Softmax with SoftmaxInt.
grade: approximate
error: The kernel tabulates the exponential, so the result moves by up to two steps.
removes: [Softmax/unregistered]
order: 30
function: quantize_softmax
constants:
  per_axis_from_opset: 13
probes:
  - id: rows
    probe: {op: Softmax, x: "int8[4, 16]", dequant: false}
    platforms: [arcs]
