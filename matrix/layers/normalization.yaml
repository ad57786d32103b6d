# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: normalization
title: Normalization and dropout
layers:
  - names: [nn.BatchNorm2d]
    parameters: num_features, eps=1e-05, momentum=0.1, affine=True, track_running_stats=True
    function: batch_norm
    constants: {ranks: [4]}
    input: [1, num_features, 16, 16]
    uses:
      - {arguments: "16"}
      - {call: "nn.Sequential(nn.Conv2d(16, 16, 3), nn.BatchNorm2d(16))", input: [1, 16, 16, 16]}
  - names: [nn.BatchNorm1d]
    parameters: num_features, eps=1e-05, momentum=0.1, affine=True, track_running_stats=True
    function: batch_norm
    constants: {ranks: [2, 3]}
    input: [1, num_features]
    uses:
      - {arguments: "64"}
      - {call: "nn.Sequential(nn.Conv1d(16, 16, 3), nn.BatchNorm1d(16))", input: [1, 16, 64]}
  - names: [nn.LayerNorm]
    parameters: normalized_shape, eps=1e-05, elementwise_affine=True, bias=True
    function: layer_norm
    input: [1, 10, normalized_shape]
    uses: [{arguments: "64"}]
    limits:
      - {of: elementwise_affine, rule: nn.LayerNorm/affine, says: "True, with a bias"}
      - {of: normalized_shape, rule: LayerNormInt/measured, says: 4 to 362 features}
  - names: [F.layer_norm]
    parameters: normalized_shape, weight=None, bias=None, eps=1e-05
    function: layer_norm
    input: [1, 10, normalized_shape]
    uses: [{arguments: "[64]"}]
  - names: [nn.GroupNorm]
    parameters: num_groups, num_channels, eps=1e-05, affine=True
    function: operator
    constants: {op: InstanceNormalization}
    input: [1, num_channels, 16, 16]
    uses: [{arguments: "4, 16"}]
  - names: [nn.InstanceNorm2d]
    parameters: num_features, eps=1e-05, momentum=0.1, affine=False, track_running_stats=False
    function: operator
    constants: {op: InstanceNormalization}
    input: [1, num_features, 16, 16]
    uses: [{arguments: "16"}]
  - names: [nn.InstanceNorm1d]
    parameters: num_features, eps=1e-05, momentum=0.1, affine=False, track_running_stats=False
    function: operator
    constants: {op: InstanceNormalization}
    input: [1, num_features, 64]
    uses: [{arguments: "16"}]
  - names: [nn.Dropout, nn.Dropout1d, nn.Dropout2d, nn.Dropout3d, nn.AlphaDropout, nn.FeatureAlphaDropout]
    parameters: p=0.5, inplace=False
    function: unchanged
    input: [1, 16, 16]
  - names: [F.dropout, F.dropout1d, F.dropout2d, F.dropout3d]
    parameters: p=0.5, training=True, inplace=False
    function: unchanged
    input: [1, 16, 16]
    uses: [{arguments: "0.5, False"}]
  - {names: [nn.Identity, Tensor.contiguous], parameters: "*others, **options", function: unchanged, keywords: []}
others:
  - names: [F.batch_norm]
    parameters: &statistics running_mean, running_var, weight=None, bias=None, training=False, momentum=0.1, eps=1e-05
    function: batch_norm
    constants: {ranks: []}
  - names: [F.instance_norm]
    parameters: *statistics
    function: operator
    constants: {op: InstanceNormalization}
  - names: [F.group_norm]
    parameters: num_groups, weight=None, bias=None, eps=1e-05
    function: operator
    constants: {op: InstanceNormalization}
  - {names: [F.alpha_dropout, F.feature_alpha_dropout], parameters: "p=0.5, training=False", function: unchanged}
  - names: [torch.linalg_vector_norm]
    parameters: "*others, **options"
    function: operator
    constants: {op: ReduceL2}
