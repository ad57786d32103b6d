# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: convolution
title: Convolutions
layers:
  - names: [nn.Conv2d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True, padding_mode='zeros'
    function: convolution
    constants: {op: Conv, axes: 2}
    input: [1, in_channels, 32, 32]
    uses:
      - {arguments: "16, 32, 3, padding=1"}
      - {arguments: "32, 32, 3, padding=1, groups=32"}
      - {arguments: "16, 32, 1, stride=2"}
    limits:
      - {of: kernel_size, rule: Conv2dInt/kernel}
      - {of: kernel_size, rule: Conv2dInt/kernel-covers-stride, says: at least the stride}
      - {of: stride, rule: Conv2dInt/stride}
      - {of: padding, rule: Conv2dInt/padding}
      - {of: padding, rule: Conv2dInt/padding-within-kernel, says: at most the kernel}
      - {of: padding, rule: nn.Conv2d/same-padding, says: "in numbers, not 'same'"}
      - {of: padding_mode, rule: nn.Conv2d/padding-mode, says: "'zeros'"}
      - {of: dilation, rule: Conv2dInt/dilation}
      - {of: groups, rule: Split/parts, says: "at most 8, or depthwise"}
      - {of: groups, rule: Conv2dInt/depthwise-channels, says: equal to out_channels only if depthwise}
      - {of: input, rule: Conv2dInt/one-sample, says: a batch of 1}
      - {of: input, rule: Conv2dInt/band, says: "in_channels x width x kernel height up to about {limits.band_bytes}"}
      - {of: input, rule: Conv2dInt/equal-bands, says: "on a large map, an output height with small factors"}
      - of: in_channels
        rule: Conv2dInt/filter
        says: "{limits.out_channel_step} x in_channels x kernel area up to {limits.weight_bytes}"
      - of: in_channels
        rule: Conv2dInt/depthwise-weights
        says: if depthwise, channels x kernel area up to {limits.weight_bytes}
  - names: [nn.Conv1d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True, padding_mode='zeros'
    function: convolution
    constants: {op: Conv, axes: 1}
    input: [1, in_channels, 64]
    uses:
      - {arguments: "40, 64, 3, padding=1"}
      - {arguments: "64, 64, 3, padding=1, groups=64"}
      - {arguments: "64, 64, 3, padding=2, dilation=2"}
    limits:
      - {of: kernel_size, rule: Conv1dInt/kernel}
      - {of: kernel_size, rule: Conv1dInt/kernel-covers-stride, says: at least the stride}
      - {of: stride, rule: Conv1dInt/stride}
      - {of: padding, rule: Conv1dInt/padding}
      - {of: padding, rule: Conv1dInt/padding-within-kernel, says: at most the kernel}
      - {of: padding, rule: nn.Conv1d/same-padding, says: "in numbers, not 'same'"}
      - {of: padding_mode, rule: nn.Conv1d/padding-mode, says: "'zeros'"}
      - {of: dilation, rule: Conv1dInt/dilation, says: "1"}
      - {of: groups, rule: Split/parts, says: at most 8}
      - {of: groups, rule: Conv1dInt/depthwise, says: not depthwise}
      - {of: input, rule: Conv1dInt/one-sample, says: a batch of 1}
      - {of: input, rule: Conv1dInt/input-size, says: "in_channels x length up to about {limits.band_bytes}"}
  - names: [nn.ConvTranspose2d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, output_padding=0, groups=1, bias=True, dilation=1,
      padding_mode='zeros'
    function: convolution
    constants: {op: ConvTranspose, axes: 2}
    input: [1, in_channels, 8, 8]
    uses:
      - {arguments: "16, 16, 2, stride=2"}
      - {arguments: "16, 16, 4, stride=2, padding=1"}
      - {arguments: "16, 16, 2, stride=2, bias=False"}
    limits:
      - {of: kernel_size, rule: ConvTranspose2dInt/kernel}
      - {of: kernel_size, rule: ConvTranspose2dInt/kernel-covers-stride, says: at least the stride}
      - {of: stride, rule: ConvTranspose2dInt/stride}
      - {of: padding, rule: ConvTranspose2dInt/padding}
      - {of: padding, rule: ConvTranspose2dInt/top-padding, says: smaller than the kernel}
      - {of: dilation, rule: ConvTranspose2dInt/dilation}
      - {of: groups, rule: ConvTranspose2dInt/group}
      - {of: bias, rule: ConvTranspose2dInt/needs-bias, says: "True"}
      - {of: input, rule: ConvTranspose2dInt/one-sample, says: a batch of 1}
      - of: input
        rule: ConvTranspose2dInt/band
        says: in_channels x width x kernel height up to about {limits.band_bytes}
      - {of: input, rule: ConvTranspose2dInt/input-size, says: "up to about {limits.band_bytes} values"}
  - names: [nn.ConvTranspose1d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, output_padding=0, groups=1, bias=True, dilation=1,
      padding_mode='zeros'
    function: convolution
    constants: {op: ConvTranspose, axes: 1}
    input: [1, in_channels, 32]
    uses: [{arguments: "16, 16, 2, stride=2"}]
  - names: [nn.Conv3d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True, padding_mode='zeros'
    function: convolution
    constants: {op: Conv, axes: 3}
    input: [1, in_channels, 4, 16, 16]
    uses: [{arguments: "8, 8, 3, padding=1"}]
  - names: [nn.ConvTranspose3d]
    parameters: >-
      in_channels, out_channels, kernel_size, stride=1, padding=0, output_padding=0, groups=1, bias=True, dilation=1,
      padding_mode='zeros'
    function: convolution
    constants: {op: ConvTranspose, axes: 3}
    input: [1, in_channels, 4, 8, 8]
    uses: [{arguments: "8, 8, 2, stride=2"}]
  - names: [F.conv2d]
    parameters: weight=None, bias=None, stride=1, padding=0, dilation=1, groups=1
    function: convolution_by_function
    constants: {op: Conv, axes: 2}
    uses: [{arguments: weight}]
  - names: [F.conv1d]
    parameters: weight=None, bias=None, stride=1, padding=0, dilation=1, groups=1
    function: convolution_by_function
    constants: {op: Conv, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: weight}]
  - names: [F.conv_transpose1d]
    parameters: weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1
    function: convolution_by_function
    constants: {op: ConvTranspose, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: weight}]
  - names: [F.conv_transpose2d]
    parameters: weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1
    function: convolution_by_function
    constants: {op: ConvTranspose, axes: 2}
    uses: [{arguments: weight}]
others:
  - names: [F.conv3d]
    parameters: weight, bias=None, stride=1, padding=0, dilation=1, groups=1
    function: convolution_by_function
    constants: {op: Conv, axes: 3}
    input: [1, 8, 4, 8, 8]
  - names: [F.conv_transpose3d]
    parameters: weight, bias=None, stride=1, padding=0, output_padding=0, groups=1, dilation=1
    function: convolution_by_function
    constants: {op: ConvTranspose, axes: 3}
    input: [1, 8, 4, 8, 8]
