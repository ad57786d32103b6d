# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: max-in-steps
summary: Take the largest value of a map with pools of a stride that Linger takes.
grade: exact
replaces:
  - of: [nn.AdaptiveMaxPool2d]
    when: y_shape[2] * y_shape[3] == 1
    by: nn.MaxPool2d((x.shape[2] // y.shape[2], x.shape[3] // y.shape[3]), stride=1)
  - of: [nn.AdaptiveMaxPool2d]
    when: y_shape[2] * y_shape[3] == 1 and x_shape[2] % 4 == 0 and x_shape[3] % 4 == 0
    by: nn.Sequential(nn.MaxPool2d(4), nn.MaxPool2d((x.shape[2] // 4, x.shape[3] // 4), stride=1))
