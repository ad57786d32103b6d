# yaml-language-server: $schema=../../schema/rules.schema.json
# Numbers and lists that are the same on every platform. What differs between platforms is a limit in platforms/.
format_version: 3
constants:
  # Memory
  workspace_cap: {value: 65536, means: The packer gives most operators at most this many bytes of workspace.}
  operand_bytes: {value: 65536, means: The most bytes of one padded operand that the kernel library takes in one step.}
  wide_result_values: {value: 32768, means: A padded 32-bit result with more values is transposed in parts.}
  large_map_pixels:
    value: 65536
    means: From this area on, the executor of venus cuts a dense convolution's input into bands itself.
  pool_band_workspace: {value: 61440, means: The least workspace of a max pool that venus cuts into bands.}
  measured_weight_bytes: {value: 524288, means: The most bytes of padded weights in one node that were measured.}
  shared_weight_values: {value: 32768, means: The packer can split shared weights only if they have more values.}
  # Sizes
  softmax_length: {value: 2048, means: The most values on the axis of a softmax.}
  norm_length: {value: 32767, means: The most values over which a layer norm is computed.}
  gate_pixels: {value: 16384, means: The largest map over which a product spreads one value for each channel.}
  pad_pixels: {value: 16384, means: The largest map for which the limits of padding are recorded.}
  pad_values: {value: 65536, means: The most values in the output of a padding.}
  open_end:
    value: 9223372036854775807
    means: The end that PyTorch writes for a slice that runs to the end of an axis.
  # Scales
  finest_scale: {value: 32768, means: "The scale of 15 fractional bits, the finest with which the kernels compute."}
  table_input_scale: {value: 2048, means: The scale at which the 16-bit tables of sigmoid and tanh take their input.}
  # Names
  rounding_modes:
    value: [floor, floor_add, round, ceil, luna_quant]
    means: The values of quant_mode that the packer can read.
  streamed_readers:
    value: [Conv1dInt, Conv2dInt, ConvTranspose2dInt, MaxPool, AvgPool2dInt]
    means: The operators whose padding --isstream can turn into history.
