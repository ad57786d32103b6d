# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: pool-on-a-map
summary: Pools with a two-dimensional module of fixed kernel.
grade: exact
removes: [nn.AvgPool1d/broken, QAvgPool1d/unregistered, AveragePool/unregistered, nn.AdaptiveAvgPool2d/output-size]
replaces:
  - of: [nn.AvgPool1d]
    when: count_include_pad or padding == 0
    by: nn.AvgPool2d((1, kernel_size), (1, stride or kernel_size), (0, padding))(x.unsqueeze(2)).squeeze(2)
  - of: [nn.AdaptiveAvgPool2d]
    when: x_shape[2] % y_shape[2] == 0 and x_shape[3] % y_shape[3] == 0
    by: nn.AvgPool2d((x.shape[2] // y.shape[2], x.shape[3] // y.shape[3]))
  - of: [nn.AdaptiveAvgPool1d]
    when: x_shape[2] % y_shape[2] == 0
    by: nn.AvgPool2d((1, x.shape[2] // y.shape[2]))(x.unsqueeze(2)).squeeze(2)
  - of: [nn.AdaptiveMaxPool2d]
    when: x_shape[2] % y_shape[2] == 0 and x_shape[3] % y_shape[3] == 0
    by: nn.MaxPool2d((x.shape[2] // y.shape[2], x.shape[3] // y.shape[3]))
order: 16
function: pool_on_a_map
probes:
  - {id: sequence, layers: {m: nn.AvgPool1d(2)}, forward: m(x), input: [1, 8, 16]}
