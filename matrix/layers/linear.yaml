# yaml-language-server: $schema=../../schema/layers.schema.json
format_version: 3
family: linear
title: Linear layers, products and attention
layers:
  - names: [nn.Linear]
    parameters: in_features, out_features, bias=True
    function: linear
    input: [1, in_features]
    uses: [{arguments: "64, 32"}, {arguments: "64, 32", input: [1, 20, 64]}]
    limits:
      - {of: input, rule: LinearInt/rank, says: 2 or 3 dimensions}
      - {of: input, rule: LinearInt/venus-rank, says: 2 or 3 dimensions}
      - {of: input, rule: LinearInt/one-row, says: a single row}
      - {of: in_features, rule: LinearInt/input-length}
      - of: in_features
        rule: LinearInt/piece
        says: the weights of {limits.linear_step} outputs must fit --threshold3
      - {of: size, rule: Graph/share-mem, says: "weights near {target.share_mem_bytes} bytes need a lower --threshold3"}
    instead:
      - {call: "nn.Linear(in_features, out_features, bias)(x.reshape(-1, in_features))", keeps: true}
  - names: [F.linear]
    parameters: weight=None, bias=None
    function: linear_by_function
    input: [1, 64]
    uses: [{arguments: weight}]
    instead: [{call: "nn.Linear(x.shape[-1], x.shape[-1])", keeps: true}]
  - names: [nn.Embedding]
    parameters: >-
      num_embeddings, embedding_dim, padding_idx=None, max_norm=None, norm_type=2.0, scale_grad_by_freq=False,
      sparse=False
    function: embedding
    input: [1, 10]
    uses:
      - {call: "nn.Sequential(nn.Embedding(100, 32), nn.Linear(32, 16))", input: [1, 10]}
      - {arguments: "100, 32"}
    limits:
      - {of: output, rule: Dequant/input-scale, says: "must go to another layer, and not be the model's output"}
  - names: [torch.bmm, Tensor.bmm]
    parameters: mat2
    function: product
    input: [2, 16, 16]
    uses: [{arguments: y}]
    limits:
      - {of: input, rule: BmmInt/batches, says: the same batch in both}
      - {of: input, rule: BmmInt/right-size, says: "a second matrix of up to about {limits.matrix_right_bytes} values"}
  - names: [torch.matmul, Tensor.matmul, torch.mm, Tensor.mm]
    parameters: other
    function: product
    marks: {Tensor.matmul: method, torch.mm: method, Tensor.mm: method}
    input: [16, 16]
    uses: [{arguments: y}]
    instead:
      - {call: "torch.bmm(x, other)", keeps: true}
      - call: torch.bmm(x.reshape(-1, x.shape[-2], x.shape[-1]), other.reshape(-1, other.shape[-2], other.shape[-1]))
        keeps: true
  - names: [nn.MultiheadAttention]
    parameters: embed_dim, num_heads, *others, **options
    function: operator
    constants: {op: MultiheadAttention}
    input: [1, 16, embed_dim]
    uses: [{arguments: "32, 4"}]
  - names: [nn.TransformerEncoderLayer, nn.TransformerDecoderLayer]
    parameters: d_model, nhead, *others, **options
    function: operator
    constants: {op: MultiheadAttention}
    input: [1, 16, d_model]
    uses: [{arguments: "32, 4"}]
