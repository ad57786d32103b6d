# yaml-language-server: $schema=../../schema/operator.schema.json
format_version: 3
operator: ScopedEnter
summary: A marker that Linger 1 leaves around a traced module.
names: [ScopedLeave]
inputs: ["x?", others*]
shape: same
example:
  inputs:
    x: int8[1, 8, 4, 4]
claims:
  - use: unregistered
    advice: Export with linger.onnx.export, which removes the markers.
sources:
  - {thinker: "3.0.4", file: tools/tpacker/graph/Graph.py}
  - {thinker: "3.1.0", file: tools/tpacker/graph/Graph.py}
