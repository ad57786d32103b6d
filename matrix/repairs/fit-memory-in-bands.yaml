# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: fit-memory-in-bands
summary: Computes large maps in bands of rows, so that the whole maps can lie in PSRAM.
grade: exact
cost: Every large map is copied to PSRAM and back, and each band has its own copy of the weights.
removes: [Graph/share-mem]
order: 88
function: cut_large_maps
constants:
  operators: [Conv2dInt, MaxPool, AvgPool2dInt, Relu, iqAdd, iqMul, iqCat, iqSigmoid, iqTanh, QSwish, QGelu]
  large_bytes: 65536
  band_bytes: 49152
  workspace_bytes: 131072
probes:
  - id: wide-output
    probe:
      op: Conv2dInt
      C: 4
      H: 64
      W: 64
      M: 40
      kernel_shape: [3, 1]
      pads: [1, 0, 1, 0]
      after: [Relu]
      options: -r 150000
  - id: wide-curve
    probe: {op: QSwish, x: "int8[1, 96, 32, 32]"}
    platforms: [venusa]
    since: "3.0.9"
