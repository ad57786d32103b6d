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
  - names: [F.linear]
    parameters: weight=None, bias=None
    function: linear_by_function
    input: [1, 64]
    uses: [{arguments: weight}]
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
    keywords: []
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
others:
  - {names: [F.embedding], parameters: "weight, padding_idx=None", function: embedding}
  - names: [torch.baddbmm, torch.addmm]
    parameters: "*others, **options"
    function: operator
    constants: {op: Gemm}
  - {names: [torch.einsum], parameters: "*operands", function: einsum}
  - names: [F.scaled_dot_product_attention]
    parameters: key, value, attn_mask=None, dropout_p=0.0, is_causal=False, scale=None
    function: operator
    constants: {op: Attention}
  - names: [F.multi_head_attention_forward]
    parameters: >-
      key, value, embed_dim, num_heads, in_proj_weight, in_proj_bias, bias_k, bias_v, add_zero_attn, dropout_p,
      out_proj_weight, out_proj_bias, training=True, key_padding_mask=None, need_weights=True, attn_mask=None,
      use_separate_proj_weight=False, q_proj_weight=None, k_proj_weight=None, v_proj_weight=None
    function: operator
    constants: {op: MultiheadAttention}
