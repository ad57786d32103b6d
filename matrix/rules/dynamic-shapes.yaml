# yaml-language-server: $schema=../../schema/rules.schema.json
format_version: 3
conditions:
  - id: dynamic-operand
    holds: >-
      all((right if is_dynamic(left) else left) == 1 for left,
      right in size_pairs if is_dynamic(left) != is_dynamic(right))
    shows: [x.shape, b.shape]
    says: >-
      Where one operand's size is dynamic, the other's must be dynamic too, or 1.
      A fixed size that equals the maximum does not work.
    advice: Export at a fixed size.
    refusal: Incompatible (dimensions|shapes)
    probes:
      given: {H: t, b: "const int8[1, 8, 8, 4]"}
      accept: {options: "-c t=8:8:1"}
      reject: {options: "-c t=4:8:4"}
    sources:
      - {thinker: "3.0.4", file: tools/tpacker/graph_analysis/ops/base/BaseOperator.py}
  - id: sizes-vary-alike
    stage: numerics
    holds: all(far(left) == far(right) for left, right in size_pairs if is_dynamic(left) and is_dynamic(right))
    shows: [x.shape, b.shape]
    says: A dynamic size must be computed in the same way for both operands.
    effect: The packer fixes the result at its largest size, so a shorter input gives surplus values.
    advice: Cut, stride and pad both operands alike, or export at a fixed size.
    refusal: values where
    probes:
      given:
        options: -c t=4:8:4
        before:
          - {op: Relu, H: t, as: map}
          - {op: Slice, starts: "int64 = [1]", ends: "int64 = [99]", axes: "int64 = [2]", as: late}
          - {op: Slice, x: "@map", starts: "int64 = [0]", ends: "int64 = [-1]", axes: "int64 = [2]"}
      accept: {b: "@last"}
      reject: {b: "@late"}
  - id: computed-size
    stage: run
    says: Positions and counts must not be computed from the shape of a dynamic tensor, not even from a fixed axis.
    effect: The packer stores a memory address in place of each number.
    advice: >-
      Write them as numbers, and use negative numbers to count from the end.
      Use slices in place of chunk; no retraining is needed.
