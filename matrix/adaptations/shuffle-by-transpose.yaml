# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: shuffle-by-transpose
summary: Shuffle the channels with a view and a transpose.
grade: exact
replaces:
  - {of: [nn.ChannelShuffle], by: "x.view(groups, x.shape[1] // groups, -1).transpose(0, 1).reshape(x.shape)"}
