# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
# Operators on two tensors, element by element. Each defines size_pairs: the operands' sizes, axis by axis.
conditions:
  - id: broadcast
    holds: >-
      all(left == right or (left == 1 and not is_dynamic(left)) or (right == 1 and not is_dynamic(right)) for left,
      right in size_pairs)
    shows: [x.shape, b.shape]
    says: The shapes must broadcast.
    advice: If an earlier finding changes a shape, mend that first.
    refusal: '^AttributeError in \w+.py:infer_tensor: Incompatible shapes'
    probes: {accept: {b: "int8[1, 8, 1, 1]"}, reject: {b: "int8[1, 8, 2, 4]"}}
