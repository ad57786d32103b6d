# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: pooling
title: Pooling
layers:
  - names: [nn.MaxPool2d, F.max_pool2d]
    parameters: kernel_size, stride=None, padding=0, dilation=1, return_indices=False, ceil_mode=False
    function: pool
    constants: {op: MaxPool, axes: 2}
    uses: [{arguments: "2"}, {arguments: "3, stride=2, padding=1"}]
    limits:
      - {of: kernel_size, rule: MaxPool/kernel}
      - {of: kernel_size, rule: nn.MaxPool2d/kernel, otherwise: true}
      - {of: kernel_size, rule: MaxPool/kernel-covers-stride, says: at least the stride}
      - {of: stride, rule: nn.MaxPool2d/stride}
      - {of: padding, rule: MaxPool/padding}
      - {of: dilation, rule: MaxPool/dilation, says: "1"}
      - {of: ceil_mode, rule: MaxPool/ceil-mode, says: "False, unless it changes nothing"}
      - {of: input, rule: MaxPool/pool-layout, says: "channels x width x kernel height up to about {limits.band_bytes}"}
  - names: [nn.MaxPool1d, F.max_pool1d]
    parameters: kernel_size, stride=None, padding=0, dilation=1, return_indices=False, ceil_mode=False
    function: pool
    constants: {op: MaxPool, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "2"}]
  - names: [nn.MaxPool3d, F.max_pool3d]
    parameters: kernel_size, stride=None, padding=0, dilation=1, return_indices=False, ceil_mode=False
    function: pool
    constants: {op: MaxPool, axes: 3}
    marks: {nn.MaxPool3d: function}
    input: [1, 8, 4, 16, 16]
    uses: [{arguments: "2"}]
  - names: [nn.AvgPool2d, F.avg_pool2d]
    parameters: kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, divisor_override=None
    function: pool
    constants: {op: AveragePool, axes: 2}
    uses:
      - {arguments: "2"}
      - {arguments: "3, stride=2, padding=1"}
      - {arguments: "7", input: [1, 64, 7, 7]}
    limits:
      - {of: kernel_size, rule: nn.AvgPool2d/kernel}
      - {of: kernel_size, rule: AvgPool2dInt/kernel-covers-stride, says: at least the stride}
      - {of: stride, rule: nn.AvgPool2d/stride}
      - {of: ceil_mode, rule: AvgPool2dInt/ceil-mode, says: "False, unless it changes nothing"}
      - {of: count_include_pad, rule: AvgPool2dInt/divisor, says: "True, and no divisor_override"}
      - {of: input, rule: AvgPool2dInt/one-sample, says: a batch of 1}
      - of: input
        rule: AvgPool2dInt/pool-layout
        says: channels x width x kernel height up to about {limits.band_bytes}
  - names: [nn.AvgPool1d, F.avg_pool1d]
    parameters: kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True
    function: pool
    constants: {op: AveragePool, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "2"}]
  - names: [nn.AvgPool3d, F.avg_pool3d]
    parameters: kernel_size, stride=None, padding=0, ceil_mode=False, count_include_pad=True, divisor_override=None
    function: pool
    constants: {op: AveragePool, axes: 3}
    marks: {nn.AvgPool3d: function}
    input: [1, 8, 4, 16, 16]
    uses: [{arguments: "2"}]
  - names: [nn.AdaptiveAvgPool2d, F.adaptive_avg_pool2d]
    parameters: output_size
    function: adaptive_pool
    constants: {op: AveragePool, whole: GlobalAveragePool, axes: 2}
    input: [1, 64, 4, 4]
    uses: [{arguments: "1"}]
    limits: [{of: output_size, rule: nn.AdaptiveAvgPool2d/output-size, says: "1"}]
  - names: [nn.AdaptiveAvgPool1d, F.adaptive_avg_pool1d]
    parameters: output_size
    function: adaptive_pool
    constants: {op: AveragePool, whole: GlobalAveragePool, axes: 1}
    marks: {nn.AdaptiveAvgPool1d: function}
    input: [1, 64, 16]
    uses: [{arguments: "1"}]
  - names: [nn.AdaptiveMaxPool2d, F.adaptive_max_pool2d]
    parameters: output_size, return_indices=False
    function: adaptive_pool
    constants: {op: MaxPool, whole: GlobalMaxPool, axes: 2}
    marks: {nn.AdaptiveMaxPool2d: function}
    input: [1, 64, 4, 4]
    uses: [{arguments: "1"}]
  - names: [nn.AdaptiveMaxPool1d, F.adaptive_max_pool1d]
    parameters: output_size, return_indices=False
    function: adaptive_pool
    constants: {op: MaxPool, whole: GlobalMaxPool, axes: 1}
    marks: {nn.AdaptiveMaxPool1d: function}
    input: [1, 64, 4]
    uses: [{arguments: "1"}]
  - names: [torch.mean, Tensor.mean]
    parameters: dim=None, keepdim=False
    function: reduction
    constants: {op: ReduceMean}
    input: [1, 64, 4, 4]
    uses: [{arguments: "(2, 3)"}]
  - names: [torch.sum, Tensor.sum]
    parameters: dim=None, keepdim=False
    function: reduction
    constants: {op: ReduceSum}
    input: [1, 64, 4, 4]
    uses: [{arguments: "(2, 3)"}]
  - names: [torch.argmax, Tensor.argmax]
    parameters: dim, keepdim=False
    function: arg_max
    input: [1, 64]
    uses: [{arguments: "1"}]
others:
  - names: [torch.max, Tensor.max, torch.amax, Tensor.amax]
    parameters: dim=None, keepdim=False
    function: reduction
    constants: {op: ReduceMax, pairwise: Max}
  - names: [torch.min, Tensor.min, torch.amin, Tensor.amin]
    parameters: dim=None, keepdim=False
    function: reduction
    constants: {op: ReduceMin, pairwise: Min}
  - names: [torch.var, Tensor.var, torch.var_mean]
    parameters: &spread dim=None, unbiased=True, keepdim=False, correction=None
    same_as: ((x - x.mean(dim, True)) ** 2).mean(dim, keepdim)
  - {names: [torch.std, Tensor.std], parameters: *spread, same_as: "torch.sqrt(x.var(dim, unbiased, keepdim))"}
