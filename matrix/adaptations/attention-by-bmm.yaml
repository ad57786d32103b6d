# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: attention-by-bmm
summary: Writes attention with linear layers, torch.bmm and a softmax. A stored mask becomes a summand of the scores.
grade: exact
removes: [nn.MultiheadAttention/broken, torch.onnx/opset]
replaces:
  - of:
      [nn.MultiheadAttention, nn.TransformerEncoderLayer, F.scaled_dot_product_attention,
       F.multi_head_attention_forward]
order: 10
function: attention_by_bmm
constants:
  hidden_score: -32.0
probes:
  - id: module
    layers: {m: "nn.MultiheadAttention(32, 2, batch_first=True)"}
    forward: m(x, x, x, need_weights=False)[0]
    input: [1, 8, 32]
    around: linear
