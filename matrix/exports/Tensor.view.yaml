# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: Tensor.view
summary: view, reshape, flatten, permute, transpose, squeeze and unsqueeze keep a tensor quantized.
onnx: [Reshape, Flatten, Transpose, Squeeze, Unsqueeze]
operator: Unsqueeze
results:
  - when: "'unfollowed' in marks"
    role: untracks
  - when: op_type == 'Unsqueeze'
    linger: <3
    role: keeps
    attributes: {axes: "=[axis % (x.rank + len(axes)) for axis in axes]"}
  - when: op_type == 'Squeeze' and axes is None
    linger: ">=3"
    role: keeps
    attributes: {axes: "=[]"}
  - role: keeps
conditions:
  - id: unflatten
    when: "'unflatten' in marks"
    says: The PyTorch that Linger pins cannot export unflatten.
    effect: The export stops with an UnsupportedOperatorError.
    advice: Write reshape.
  - id: spelling
    when: op_type == 'Flatten' and 'quantized' in marks
    linger: <3
    severity: note
    says: Taken for x.flatten(). torch.flatten(x) gives the same float graph, and an export that does not pack.
    advice: Only if the model calls torch.flatten, write x.flatten(1) in its place.
sources:
  linger/ops/iqtensor.py: ["1.1.1"]
  linger/quant/ops/qtensor/qtensor_ops.py: ["3.0.4", "3.0.9", "3.0.10", "3.1.0", "3.1.1"]
