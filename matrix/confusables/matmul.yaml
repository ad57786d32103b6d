# yaml-language-server: $schema=../../schema/confusable.schema.json
format_version: 3
title: MatMul, Gemm, LinearInt and BmmInt
summary: >-
  What matters is whether the second operand is a stored weight or a computed tensor, and whether it is transposed.
recipes:
  - id: times-weight
    operator: LinearInt
    title: A product with a learned matrix
    torch: nn.Linear(32, 16)(x)
    says: Hold the matrix, transposed, in a linear layer.
  - id: times-activation
    operator: BmmInt
    title: A product of two activations
    torch: torch.bmm(a, b)
    equals: [{op: MatMul, inputs: [input, input1]}]
    says: Give both operands rank 3 and the same batch, and call bmm.
confusable: matmul
values:
  x: [[1.0, 2.0]]
  w: [[1.0, 0.0], [2.0, 1.0]]
  bias: [0.5, -0.5]
members:
  - name: MatMul
    computes: The float product x @ w, with broadcasting over leading axes.
    example: [{op: MatMul, inputs: [x, w]}]
  - name: Gemm
    computes: >-
      A float product of two matrices plus a bias, with optional transposes. A plain export of nn.Linear has transB=1.
    example: [{op: Gemm, inputs: [x, w, bias], attributes: {transB: 1}}]
  - name: LinearInt
    computes: x times the transpose of a stored weight, plus a bias, in integers. Linger's nn.Linear.
    example:
      - op: LinearInt
        inputs: [x, w, bias]
        attributes: {scale_x: 16.0, scale_w: 16.0, scale_o: 16.0}
  - name: BmmInt
    computes: The product of two computed tensors, in integers, with no transpose and no bias. Linger's torch.bmm.
    example:
      - op: BmmInt
        inputs: [x, w]
        attributes: {scale_x: 16.0, scale_y: 16.0, scale_o: 16.0}
  - name: QMatmul
    computes: >-
      What Linger writes for torch.matmul and the @ operator. It is the same product as BmmInt, under another name.
