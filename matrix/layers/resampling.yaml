# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: resampling
title: Padding and resampling
layers:
  - names: [F.pad]
    parameters: pad, mode=None, value=None
    function: pad
    uses: [{arguments: "(1, 1, 1, 1), mode='constant'"}]
  - names: [nn.ZeroPad2d]
    parameters: padding
    function: pad
    constants: {mode: constant, axes: 2}
    uses: [{arguments: "1"}]
  - names: [nn.ConstantPad2d]
    parameters: padding, value
    function: pad
    constants: {mode: constant, axes: 2}
    uses: [{arguments: "1, 0"}]
  - names: [nn.ConstantPad1d]
    parameters: padding, value
    function: pad
    constants: {mode: constant, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "(2, 0), 0"}]
  - names: [nn.ZeroPad1d]
    parameters: padding
    function: pad
    constants: {mode: constant, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "(2, 0)"}]
  - names: [nn.ReflectionPad2d]
    parameters: padding
    function: pad
    constants: {mode: reflect, axes: 2}
    uses: [{arguments: "1"}]
  - names: [nn.ReflectionPad1d]
    parameters: padding
    function: pad
    constants: {mode: reflect, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "1"}]
  - names: [nn.ReplicationPad2d]
    parameters: padding
    function: pad
    constants: {mode: replicate, axes: 2}
    uses: [{arguments: "1"}]
  - names: [nn.ReplicationPad1d]
    parameters: padding
    function: pad
    constants: {mode: replicate, axes: 1}
    input: [1, 16, 64]
    uses: [{arguments: "1"}]
  - names: [nn.Upsample, F.interpolate]
    parameters: size=None, scale_factor=None, mode='nearest', align_corners=None, recompute_scale_factor=None
    function: resize
    input: [1, 16, 8, 8]
    uses: [{arguments: scale_factor=2}, {arguments: "scale_factor=2, mode='bilinear'"}]
    limits:
      - {of: mode, rule: Resize/nearest, says: "'nearest'"}
      - {of: scale_factor, rule: Resize/measured, says: a whole number}
  - names: [nn.UpsamplingNearest2d]
    parameters: size=None, scale_factor=None
    same_as: F.interpolate(x, size, scale_factor)
    input: [1, 16, 8, 8]
    uses: [{arguments: scale_factor=2}]
  - names: [nn.UpsamplingBilinear2d]
    parameters: size=None, scale_factor=None
    same_as: F.interpolate(x, size, scale_factor, 'bilinear', True)
    input: [1, 16, 8, 8]
    uses: [{arguments: scale_factor=2}]
  - names: [nn.PixelShuffle, F.pixel_shuffle]
    parameters: upscale_factor
    function: operator
    constants: {op: DepthToSpace, attributes: {blocksize: upscale_factor}, fixed: {mode: CRD}}
    input: [1, 16, 8, 8]
    uses: [{arguments: "2"}]
  - names: [nn.PixelUnshuffle, F.pixel_unshuffle]
    parameters: downscale_factor
    same_as: >-
      x.reshape(-1, x.shape[1], x.shape[2] // downscale_factor, downscale_factor, x.shape[3] // downscale_factor,
      downscale_factor).permute(0, 1, 3, 5, 2, 4).reshape(x.shape[0], -1, x.shape[2] // downscale_factor, x.shape[3] //
      downscale_factor)
    uses: [{arguments: "2"}]
  - names: [nn.ChannelShuffle]
    parameters: groups
    function: operator
    constants: {op: ShuffleChannel}
    uses: [{arguments: "2"}]
others:
  - names: [F.fold]
    parameters: "*others, **options"
    function: operator
    constants: {op: Col2Im}
  - names:
      [torch.istft, torch.fft_fft, torch.fft_ifft, torch.fft_rfft, torch.fft_irfft, torch.fft_fft2, torch.fft_ifft2,
       torch.fft_rfft2, torch.fft_irfft2, torch.fft_fftn, torch.fft_ifftn, torch.fft_rfftn, torch.fft_irfftn]
    parameters: "*others, **options"
    function: operator
    constants: {op: DFT}
  - names: [nn.Unfold, F.unfold]
    parameters: kernel_size, dilation=1, padding=0, stride=1
    function: unfold
    marks: {nn.Unfold: unfollowed, F.unfold: unfollowed}
