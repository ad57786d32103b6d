# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: matrix-product
summary: Writes a matmul as a BmmInt on operands of rank 3, or with a constant operand as a linear layer.
grade: exact
removes: [QMatmul/unregistered, MatMul/unregistered, BmmInt/rank]
order: 30
function: to_matrix_product
probes:
  - id: heads
    probe: {op: QMatmul, x: "int8[1, 2, 8, 16]", b: "int8[1, 2, 16, 8]", scale_x: 32, scale_y: 32, scale_o: 2}
