# yaml-language-server: $schema=../../schema/repair.schema.json
format_version: 3
repair: look-up-table
summary: Looks the function up in a table of the 256 results that Linger gives.
grade: exact
cost: Gather copies element by element, which is far slower than a vector kernel; time it on the chip.
removes:
  [Abs/unregistered, Add/unlisted, Celu/unregistered, Div/unlisted, Elu/unregistered, Erf/unregistered,
   Exp/unregistered, HardSigmoid/unregistered, HardSwish/unregistered, LeakyRelu/unregistered, Log/unregistered,
   Max/refused, Min/refused, Mul/unlisted, Neg/unregistered, PRelu/refused, Pow/unlisted, Selu/unregistered, Sigmoid/*,
   Softplus/unregistered, Softsign/unregistered, Sqrt/unregistered, Sub/unlisted, Tanh/*, Clip/refused,
   QGelu/unregistered, QSwish/unregistered, iqAdd/broadcast, iqAdd/same-shape, iqAdd/same-dtype, iqDiv/net-shift,
   iqDiv/power-of-two, iqSigmoid/input, iqSigmoid/input-range, iqSigmoid/q7-output, iqTanh/input, iqTanh/kernel]
order: 50
function: look_up_table
constants:
  most_at_once: 8192
  most_elements: 65536
  elementwise:
    [Abs, Add, Celu, Clip, Dequant, Div, Elu, Erf, Exp, HardSigmoid, HardSwish, Identity, LeakyRelu, Log, Max, Min,
     Mul, Neg, PRelu, Pow, QGelu, QSwish, Quant, Relu, Selu, Sigmoid, Softplus, Softsign, Sqrt, Sub, Tanh, iqAdd, iqDiv,
     iqMul, iqSigmoid, iqTanh]
# The table is indexed by a LinearInt, and 3.0.6 packs none.
thinker: "!=3.0.6"
probes:
  - {id: leaky-relu, probe: {op: LeakyRelu, after: [Quant, Conv2dInt]}}
  - id: swish
    probe: {op: QSwish, x: "int8[1, 8, 40, 40]", scale_x: 32, scale_o: 32}
    platforms: [venusa]
    thinker: <3.0.9
  - {id: tanh, probe: {op: iqTanh, x: "int8[1, 64]"}}
  - {id: sigmoid, probe: {op: iqSigmoid, x: "int8[1, 64]", scale_o: 256}}
