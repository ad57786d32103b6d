# yaml-language-server: $schema=../../schema/platform.schema.json
format_version: 3
platform: mars
summary: >-
  A name only. The packer offers it, but Thinker has no kernels and no build for it, so nothing runs.
  Graphs without weights pack, with no memory plan.
spelling: mars
share_mem_bytes: 393216
psram_bytes: 8388608
precisions: [int8, int32]
limits:
  linear_step: {value: 8, means: A linear layer's outputs are padded and split in multiples of this.}
  linear_weight_bytes: {value: 65536, means: Linear weights are split above this.}
probe_attributes:
  quant_mode: floor_add
without_runtime:
  says: Thinker has no kernels and no runtime for this chip.
  advice: Export for venus, arcs or venusa.
  sources:
    - {thinker: "3.0.4", file: executor/CMakeLists.txt}
    - {thinker: "3.1.0", file: docs/release_note.md}
  refused:
    Conv1dInt: for QuantType|local variable 'dtype'
    Conv2dInt: for QuantType|Unsupported platform
    ConvTranspose2dInt: for QuantType|Unsupported platform
    LinearInt: for QuantType|local variable 'quant_type'
    LSTMInt: for QuantType|local variable 'quant_type'
    SoftmaxInt: for QuantType|Unsupported platform
    LogSoftmaxInt: for QuantType|Unsupported platform
    MaxPool: for QuantType|^IndexError in layout_convert
    AvgPool2dInt: for QuantType|^IndexError in layout_convert
  packed_since: {LinearInt: "3.0.10", LSTMInt: "3.0.10"}
