# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 3
title: test_thinker and test_dynamic
tools:
  - name: test_thinker
    stage: run
    harmless: &dump "^file:.* is not create file|^crc32_calc = "
    caveat: &caveat >-
      The simulator prints nothing when it succeeds, nor when it computes wrong values. Compare its output.
  - {name: test_dynamic, stage: run, harmless: *dump, caveat: *caveat}
  - {name: libthinker, stage: run, harmless: *dump, caveat: *caveat}
# How each release names the node at which tForward stopped.
locators: ['index ?:(?P<index>\d+), op[ _]name: ?(?P<op>\w+)']
statuses:
  - code: -1
    name: T_ERR_FAIL
    means:
      tForward: A kernel, or the chip's library under it, failed without a more exact code.
      .*: The call failed without a more exact code.
  - code: 4003
    name: T_ERR_NO_WORKSPACE
    means: {.*: "A kernel was given no scratch space, or too little."}
  - code: 10002
    name: T_ERR_INVALID_PLATFROM
    means:
      tForward: An operand lies in PSRAM, and this kernel works only in shared memory.
      tCreateExecutor: The runtime was built for none of the platforms.
      .*: The package is for another platform than the runtime was built for.
  - code: 20000
    name: T_ERR_RES_MISSING
    means: {.*: "The package's pointer is null, or its size 0."}
  - code: 20001
    name: T_ERR_RES_INCOMPLETE
    means: {.*: The package is shorter than its header says.}
  - code: 20002
    name: T_ERR_RES_CRC_CHECK
    means: {.*: The package's checksum is wrong.}
  - code: 30000
    name: T_ERR_INVALID_PARA
    means:
      tForward: A kernel refused an attribute, a shape or a shift between scales.
      tGetOutputByName: No output has this name, or the pointer for it is null.
      .*: A pointer that the call fills or reads is null.
  - code: 30001
    name: T_ERR_INVALID_INST
    means: {.*: "The handle is null or was released: the call that should have made it failed, or has not run."}
  - code: 30002
    name: T_ERR_INVALID_DATA
    means:
      tForward: A kernel refused the shape, layout or placement of an operand.
      tSetInput.*: The input is null, has another rank than the package's, or exceeds its largest size.
      tUpdateShape|tSetShapeInfer.*: An axis has a name that -c did not give, or two inputs disagree on its size.
      .*: The pointer to the tensor's description is null.
  - code: 40000
    name: T_ERR_NO_IMPLEMENTED
    means:
      tForward: The kernel has no code for this combination of types, shapes and memories, or for this platform.
      .*: The runtime cannot compute a size that the package asks for.
  - code: 40001
    name: T_ERR_INDEX_OF_BOUND
    means:
      tForward: An index or axis lies outside its tensor.
      .*: The package has no input or output of this number or name.
  - code: 40002
    name: T_ERR_INVALID_DATATYPE
    means:
      tForward: The kernel has no variant for these element types, or for this rank.
      .*: The input's element type has another width than the package's; it usually takes int8, not float.
  - code: 50000
    name: T_ERR_NO_SUPPORT_OP
    means:
      tForward: The kernel cannot write its result in this type, or to PSRAM.
      .*: The runtime has no kernel for one of the package's operators.
  - code: 20221109
    name: T_FORCE_STOP_VALUE
    means: {.*: "The executor was stopped by tExecutorStop, and stays so until tExecutorStart."}
signatures:
  - id: simulator-usage
    pattern: "^Usage: .*<model_file>|num of input file is not correct|Invalid dynamic_axis format"
    example: num of input file is not correct
    means: >-
      The arguments do not fit. The simulator takes the package, one file for each input, any axes as NAME:SIZE, then
      the outputs.
    causes:
      - cause: environment
        reason: The gate reads the package and builds the command from it.
        next: &gate lnnkb gate MODEL -p PLATFORM --out-dir gate
  - id: simulator-file
    pattern: Failed to open file|Failed to load model file|Memory allocation failed for file
    example: "Failed to open file: model.pkg"
    means: The simulator could not open the package, an input or an output file. It exits with status 0 all the same.
    causes:
      - {cause: environment, reason: "The path is wrong, or the packer failed and wrote no package.", next: *gate}
  - id: other-platform
    pattern: Incompatible resource for \w+ platform|\b(?P<call>tGetMemoryPlan|tModelInit|tCreateExecutor)\b.*[ =](?P<status>10002)\b
    example: Incompatible resource for venusA platform!
    means: The simulator was built for the platform that it names, and the package is for another.
    causes:
      - cause: environment
        reason: Each platform needs its own build of the simulator.
        next: lnnkb gate MODEL --out-dir gate --simulator PLATFORM=DIR
  - id: damaged-package
    pattern: '(?:\b(?P<call>t[A-Z]\w+)\b.*)?(ret ?= ?|code: |failed: )(?P<status>2000[012])\b'
    example: "Failed to tGetMemoryPlan: ret = 20001"
    means: The file is not a whole Thinker package, or its checksum is wrong.
    causes:
      - cause: environment
        reason: >-
          It was cut short in copying, or is another file, such as the ONNX model.
          On a board, the address or the size in the firmware may not be those of what was flashed.
        next: tpacker -g MODEL -d False -o model.pkg
  - id: input-mismatch
    pattern: 'input (shape|dims|dtype) :\d+, model|\b(?P<call>tSetInput\w*)(\(.*\))?( failed|: ret).*[ =](?P<status>30002|40002)\b|Input mismatch: Model needs'
    example: 2, input shape :100, model max shape:64
    means: An input's type, rank or size is not what the package was packed for.
    causes:
      - cause: environment
        reason: A dynamic axis may not exceed the maximum that -c gave.
        next: tpacker -g MODEL -d False -c NAME=MIN:MAX:FACTOR
  - id: dynamic-axes
    pattern: '\b(?P<call>tUpdateShape|tSetShapeInfer\w+)(\(.*\))?( failed|: ret).*[ =](?P<status>30002)\b|shape_infer\.c:\d+ \| num <= graph->num_input_ failed'
    example: "Failed to tUpdateShape: ret = 30002"
    means: The dynamic axes that the runtime was given are not those of the package.
    causes: [{cause: environment, reason: Each axis must be named as in -c., next: *gate}]
  - id: wrong-call
    pattern: '\b(?P<call>t(?!Forward\b)[A-Z]\w+)(\(.*\))?( failed|: ret).*[ =](?P<status>3000[012]|40001)\b|\btForward(\(.*\))?( failed|: ret).*[ =]30001\b'
    example: "Failed to tGetOutput: ret = 40001"
    means: The program called the runtime wrongly.
    causes:
      - cause: environment
        reason: The fault lies in the calling code or its arguments, not in the model; check each call's status.
        next: *gate
  - id: simulator-memory
    stage: run
    pattern: (psram|share) size (is too much|exceeded)
    example: psram size is too much
    means: The package packs, but does not fit the simulator's memory once the runtime has added its own.
    causes:
      - cause: toolchain
        reason: The packer's check leaves out the runtime's own memory and its alignment.
        next: &bundle lnnkb bundle MODEL -p PLATFORM --out-dir bundle
      - {cause: structure, reason: A slightly smaller model fits., next: &check lnnkb check MODEL -p PLATFORM}
  - id: beyond-pool
    stage: run
    pattern: ^The runtime wrote (beyond|ahead of) its
    example: "The runtime wrote beyond its shared memory: up to byte 440000 of the 240000 planned"
    means: A kernel wrote outside the memory that the package asks for. On a board, that damages the firmware's data.
    causes:
      - {cause: toolchain, reason: The packer plans a smaller workspace than the kernel uses., next: *bundle}
      - {cause: structure, reason: A smaller layer may stay within the plan., next: *check}
  - id: dump-folder
    pattern: ^创建目录失败
    example: "创建目录失败: No such file or directory"
    means: The simulator was built to dump every tensor, and it cannot create the folder for the dumps.
    causes:
      - cause: environment
        reason: It needs a folder named workspace in the folder where it runs.
        next: mkdir workspace
  - id: no-kernel
    stage: run
    pattern: 'init model not support op : (?P<op>\w+)|\b(?P<call>tModelInit|tInitModel)\b.*[ =](?P<status>50000)\b'
    example: "init model not support op : Sigmoid, register op count:52"
    means: The packer accepts this operator, but the runtime has no kernel for it.
    causes:
      - {cause: structure, reason: Most often it is a float operator that Linger did not replace., next: *check}
      - {cause: toolchain, reason: The packer's list and the runtime's differ., next: *bundle}
      - cause: environment
        reason: The runtime may be older than the packer or built with fewer operators.
        next: *gate
  # Up to 3.0.4 one line names the node and the code. From 3.0.5 the kernel's function names the code first, and from
  # 3.0.9 a further line names the node again.
  - id: no-workspace
    stage: run
    pattern: '(forward error code :|forward failed and ret=|Failed to (?:(?P<op>\w+)_luna|(?!t[A-Z])\S+): ret = |tForward(: ret =| failed with code:|(\(.*\))? failed:) )(?P<status>4003)\b|workspace exceed|workspace tensor is required'
    example: "forward error code :4003, op index :2, op name: Transpose"
    means: A kernel needs more scratch space than the packer planned for it.
    causes:
      - {cause: toolchain, reason: The packer and the runtime size the workspace differently., next: *bundle}
      - cause: threshold
        reason: Tensors in PSRAM need more workspace; a higher --threshold4 may avoid it.
        next: *check
  - id: kernel-placement
    stage: run
    pattern: '(forward error code :|forward failed and ret=|Failed to (?:(?P<op>\w+)_luna|(?!t[A-Z])\S+): ret = |tForward(: ret =| failed with code:|(\(.*\))? failed:) )(?P<status>10002)\b'
    example: "Failed to softmaxint_luna: ret = 10002"
    means: A kernel refused the memory that an operand lies in.
    causes:
      - {cause: threshold, reason: --threshold4 and -m decide which tensors go to PSRAM., next: *check}
      - {cause: toolchain, reason: The packer should have kept it in shared memory., next: *bundle}
  - id: kernel-refuses
    stage: run
    pattern: '(forward error code :|forward failed and ret=|^Failed to (?:(?P<op>\w+)_luna|(?!t[A-Z])\S+): ret = |tForward(: ret =| failed with code:|(\(.*\))? failed:) )(?P<status>-?\d+)\b'
    example: "forward error code :40002, op index :0, op name: LinearInt"
    means: A kernel refused its operands. An index counts the packed graph's nodes.
    causes:
      - {cause: structure, reason: The kernel takes less than the packer lets through., next: *check}
      - {cause: toolchain, reason: The packer should have refused the node., next: *bundle}
  - id: static-shape-update
    pattern: shape_infer\.c:\d+ \| graph->num_input_ <= \d+ failed
    example: shape_infer.c:111 | graph->num_input_ <= 8 failed.
    means: Shapes were updated on a package that has no dynamic axis. tvalidator's command line always does that.
    causes:
      - cause: toolchain
        reason: The model may well be right; the gate calls tvalidator's Python class, which works.
        next: *gate
      - {cause: environment, reason: "A static package belongs to test_thinker, not to test_dynamic.", next: *gate}
  - id: kernel-limit
    stage: run
    pattern: \b(?P<op>\w+)\.[ch]:\d+ \| .*([Ss]upport|Only)|^(\w+ )?do not support|^(Unsupported (padding|data type\.)|Invalid padding|Only .* supported!|Data type not supported|Resize:.Unsupported|Unsupported (axis|group)|pads error|SoftmaxInt supports)
    example: "conv2d do not support: kernel > 12"
    means: A kernel says that it does not handle this node's type, shape or attributes.
    causes:
      - {cause: structure, reason: The kernel takes less than the packer lets through., next: *check}
      - {cause: toolchain, reason: The packer should have refused the node., next: *bundle}
  - id: kernel-assertion
    stage: run
    pattern: '\b(?P<op>\w+)\.(c|h|cc|cpp):\d+( \| |: .*Assertion)|^\[\w+\]\[\d+\].*(failed|error)|(?i:luna error)'
    example: iqsub.c:30 | num_tensor == (op->num_input_ + op->num_output_ + 1) failed.
    means: >-
      The runtime stopped on one of its own checks. Through a pipe this line is lost, and only exit status 134 remains.
    causes:
      - {cause: toolchain, reason: The packer wrote a package that the runtime does not expect., next: *bundle}
      - {cause: structure, reason: Another form of the layer may avoid that kernel path., next: *check}
    broad: true
  - id: runtime-call
    stage: run
    pattern: '\b(?P<call>t[A-Z]\w+)(\(.*\))?(: ret| failed( with code| for input| at index|:)).*[ =](?P<status>-?\d+)\b'
    example: "Failed to tModelInit: ret = -1"
    means: A call into the runtime returned an error.
    causes:
      - {cause: toolchain, reason: The package was accepted and then could not be run., next: *gate}
    vague: true
  - id: no-output
    stage: run
    pattern: ^no complete output
    example: no complete output
    means: The simulator ended without an error, but did not write outputs of the size that the package declares.
    causes:
      - {cause: toolchain, reason: The packer and the runtime disagree on an output., next: *bundle}
  - id: dynamic-crash
    tools: [test_dynamic]
    stage: run
    pattern: ^exit status 139\b
    example: exit status 139 (SIGSEGV)
    means: test_dynamic crashed without a word.
    causes:
      - cause: environment
        reason: It does so on a package that was packed without -c, and on too few arguments.
        next: *gate
      - {cause: toolchain, reason: A kernel may have left its buffers., next: *bundle}
