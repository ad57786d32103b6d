# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: convolution-instead
summary: Let a two-dimensional convolution learn what the layer does.
grade: substitution
replaces:
  - of: [nn.Conv3d]
    by: >-
      nn.Conv2d(in_channels * x.shape[2], out_channels * x.shape[2], 3, padding=1)(x.reshape(1, -1, x.shape[3],
      x.shape[4]))
  - of: [nn.Upsample, nn.UpsamplingBilinear2d]
    by: nn.ConvTranspose2d(x.shape[1], x.shape[1], y.shape[2] // x.shape[2], stride=y.shape[2] // x.shape[2])
  - {of: [nn.PixelShuffle], by: "nn.ConvTranspose2d(x.shape[1], y.shape[1], upscale_factor, stride=upscale_factor)"}
  - {of: [nn.PixelUnshuffle], by: "nn.Conv2d(x.shape[1], y.shape[1], downscale_factor, stride=downscale_factor)"}
