# yaml-language-server: $schema=../../schema/platform.schema.json
format_version: 3
platform: arcs
summary: A LUNA chip with 8- and 32-bit arithmetic, and the smallest single-compute buffers.
spelling: arcs
chips: [LS26]
share_mem_bytes: 393216
psram_bytes: 8388608
precisions: [int8, int32]
limits:
  band_bytes: {value: 16384, means: "Input of one convolution step: aligned channels x aligned width x kernel height."}
  depthwise_band_bytes: {value: 16384, means: The same for a depthwise convolution.}
  depthwise_layout_bytes: {value: 16384, means: A depthwise band above this is tried with height and width swapped.}
  weight_bytes: {value: 8192, means: Aligned weights of one convolution step.}
  output_bytes:
    value: 32768
    means: A convolution's output is split above this, or above --threshold2 if that is larger.
  pool_any_size_kernel: {value: 5, means: A pool with a larger kernel is not held to the band limit.}
  row_step: {value: 4, means: "A row is padded to a multiple of this, times the stride."}
  out_channel_step: {value: 2, means: Output channels are padded and split in multiples of this.}
  layout_channel_step: {value: 2, means: Channel padding when the layout is chosen.}
  depthwise_in_step: {value: 8, means: Channel padding of a depthwise band.}
  depthwise_out_step: {value: 8, means: Channel padding of depthwise weights.}
  depthwise_row_step: {value: 1, means: Padding of a depthwise kernel's height.}
  linear_step: {value: 4, means: A linear layer's outputs are padded and split in multiples of this.}
  linear_weight_bytes:
    value: 16384
    means: Linear weights are split above this, or above --threshold3 if that is larger.
  simulated_input_bytes: {value: 524288, means: The simulator's buffer for the input of a convolution.}
probe_attributes:
  quant_mode: floor_add
