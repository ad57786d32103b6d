# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: look-up-rounded-table
summary: Looks the function up in a table of 256 results, where the float result is not quantized at once.
grade: approximate
error: >-
  The result is rounded to 8 bits over its whole range, so by at most 1 part in 128 of its largest value.
  Where Linger has no curve, or overflows, the table follows the function itself.
cost: Gather copies element by element, which is far slower than a vector kernel; time it on the chip.
removes:
  [Abs/unregistered, Add/unlisted, Celu/unregistered, Div/unlisted, Elu/unregistered, Erf/unregistered,
   Exp/unregistered, HardSigmoid/unregistered, HardSwish/unregistered, LeakyRelu/unregistered, Log/unregistered,
   Max/refused, Min/refused, Mul/unlisted, Neg/unregistered, PRelu/refused, Pow/unlisted, Selu/unregistered, Sigmoid/*,
   Softplus/unregistered, Softsign/unregistered, Sqrt/unregistered, Sub/unlisted, Tanh/*, QGelu/unregistered,
   QSwish/unregistered, QGelu/other-chip, QSwish/other-chip]
order: 50
function: look_up_table
constants:
  most_at_once: 8192
  most_elements: 65536
  elementwise:
    [Abs, Add, Celu, Clip, Dequant, Div, Elu, Erf, Exp, HardSigmoid, HardSwish, Identity, LeakyRelu, Log, Max, Min,
     Mul, Neg, PRelu, Pow, QGelu, QSwish, Quant, Relu, Selu, Sigmoid, Softplus, Softsign, Sqrt, Sub, Tanh, iqAdd, iqDiv,
     iqMul, iqSigmoid, iqTanh]
probes:
  - {id: output, probe: {op: Elu, dequant: false}, thinker: "!=3.0.6"}
