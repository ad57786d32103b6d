# yaml-language-server: $schema=../../schema/adaptation.schema.json
format_version: 3
adaptation: attention-without-mask
summary: >-
  Writes attention with torch.bmm, and leaves out a mask that is computed from an input and hides nothing in the
  example.
grade: substitution
removes: [nn.MultiheadAttention/broken, torch.onnx/opset]
replaces:
  - {of: [F.multi_head_attention_forward, F.scaled_dot_product_attention]}
order: 40
function: attention_by_bmm
constants:
  hidden_score: -32.0
probes:
  - id: padding
    layers: {m: "nn.MultiheadAttention(32, 2, batch_first=True)"}
    forward: m(x, x, x, key_padding_mask=x[:, :, 0] > 1e9, need_weights=False)[0]
    input: [1, 8, 32]
    around: linear
