# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: as-two-dimensional
summary: Write the layer with two dimensions, on a map of height 1.
grade: exact
replaces:
  - of: [nn.Conv1d]
    when: padding_mode == 'zeros' or padding == 0
    by: >-
      nn.Conv2d(in_channels, out_channels, (1, kernel_size), (1, stride), (0, padding), (1, dilation),
      groups)(x.unsqueeze(2)).squeeze(2)
  - of: [nn.ConvTranspose1d]
    by: >-
      nn.ConvTranspose2d(in_channels, out_channels, (1, kernel_size), (1, stride), (0, padding), (0, output_padding),
      groups, dilation=(1, dilation))(x.unsqueeze(2)).squeeze(2)
  - of: [nn.BatchNorm1d]
    by: nn.BatchNorm2d(num_features)(x.reshape(x.shape[0], num_features, 1, -1)).reshape(x.shape)
  - of: [nn.MaxPool1d]
    when: dilation == 1
    by: nn.MaxPool2d((1, kernel_size), (1, stride or kernel_size), (0, padding))(x.unsqueeze(2)).squeeze(2)
  - of: [nn.AdaptiveMaxPool1d]
    when: x_shape[2] % y_shape[2] == 0
    by: nn.MaxPool2d((1, x.shape[2] // y.shape[2]))(x.unsqueeze(2)).squeeze(2)
  - {of: [nn.Linear], by: "nn.Linear(in_features, out_features, bias)(x.reshape(-1, in_features))"}
