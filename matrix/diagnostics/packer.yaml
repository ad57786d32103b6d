# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 3
title: tpacker
tools:
  - name: tpacker
    stage: pack
    packages: [tpacker]
    begins: ^(1\.1 Parse command line|[2-9]\.\d? [\w -]+ (passed|skipped)$)
    succeeds: ^10\. Config File Export (Skipped|Success)
    caveat: A package that packs can still fail on the simulator or compute wrong values.
signatures:
  - id: login-name
    pattern: '^OSError in generate_report\.py:generate_memory_report|(^|: )\[Errno -?(6|25)\] (No such device|Inappropriate ioctl)'
    example: "OSError in generate_report.py:generate_memory_report: [Errno 6] No such device or address"
    means: In dump mode, which is its default, tpacker asks for a login name. Containers and CI jobs have none.
    causes:
      - cause: environment
        reason: The model got as far as its memory plan; only the report failed.
        next: tpacker -g MODEL -d False
  - id: file-name
    pattern: 'Input must be an ONNX model file|No such file or directory: .*_memory_report\.txt'
    example: Input must be an ONNX model file
    means: In dump mode the file's name must end in .onnx and hold no other dot.
    causes:
      - {cause: environment, reason: Only the memory report needs such a name., next: tpacker -g MODEL -d False}
  - id: unreadable-model
    pattern: DecodeError|Error parsing message|Wire format was corrupt|Protobuf decoding consumed|^ValidationError in load_model\.py|should be stored in .* but
    example: "DecodeError in load_model.py:load_and_convert_onnx_model: Error parsing message"
    means: The file is not a whole ONNX model, or its external weights are missing.
    causes:
      - cause: environment
        reason: A cut-off copy, a Git LFS pointer or another format reads like this.
        next: lnnkb check MODEL -p PLATFORM
  - id: config-file
    pattern: Configuration file not found|Invalid JSON format in configuration file|Error saving configuration file
    example: "Error: Invalid JSON format in configuration file"
    means: The file of --config_file or --export_config could not be read or written.
    causes:
      - cause: environment
        reason: tpacker reads plain JSON without a byte-order mark.
        next: lnnkb check MODEL -p PLATFORM --config_file FILE
  - id: option-value
    pattern: ^\w+Error in (argument_parser\.py|enum_defines\.py|combine\.py:_?parse_memory)
    example: AssertionError in argument_parser.py:parse_memory
    means: An option's value is malformed. -m takes NAME:psram, share-mem or flash; -c takes NAME=MIN:MAX:FACTOR.
    causes:
      - cause: environment
        reason: lnnkb takes the same options and names the one at fault.
        next: lnnkb check MODEL -p PLATFORM
  - id: unknown-tensor-name
    pattern: entry:.* do not in original graph
    example: entry:logits do not in original graph
    means: --inputs or --outputs names a tensor that the graph does not have.
    causes:
      - cause: environment
        reason: These options take names of tensors, not of nodes.
        next: lnnkb check MODEL -p PLATFORM
  - id: platform-mismatch
    stage: pack
    pattern: Platform mismatch
    example: Platform mismatch
    means: >-
      -p names another platform than the graph does.
      The option only confirms the platform; a graph that names none is for venus.
    causes:
      - cause: environment
        reason: Pass the graph's own platform, or set the platform in Linger and export again.
        next: lnnkb check MODEL
  - id: open-dimension
    stage: pack
    pattern: Failed to evaluate expression|^\w+Error in Graph\.py:_apply_dynamic_axes
    example: "Failed to evaluate expression 'batch_size': 'NoneType' object is not subscriptable"
    means: >-
      An input has a symbolic dimension for which -c gives no range, or a range whose bounds are not multiples of its
      factor.
    causes:
      - cause: environment
        reason: The packer plans memory for the largest size and must be told it.
        next: lnnkb check MODEL -p PLATFORM -c NAME=MIN:MAX:FACTOR
      - cause: structure
        reason: If the size never varies, export without dynamic_axes.
        next: &check lnnkb check MODEL -p PLATFORM
    rules: [Graph/open-dimension, Graph/dynamic-factor]
  - id: unknown-operator
    stage: pack
    pattern: "'NoneType' object has no attribute 'set_input'|Node '(?P<node>.*)' has no op"
    example: "'NoneType' object has no attribute 'set_input'"
    means: >-
      The graph holds an operator that the packer does not know.
      A float model, or a layer that Linger left in float, ends here.
    causes:
      - {cause: structure, reason: "The check names every such node, and what to use in its place.", next: *check}
      - cause: toolchain
        reason: Linger exports a few supported layers under names that the packer lacks.
        next: &fix lnnkb fix MODEL -o fixed.onnx -p PLATFORM
  - id: unlisted-operator
    stage: pack
    pattern: name 'platform' is not defined|platform:\S+ do not support (?P<op>\w+)
    example: name 'platform' is not defined
    means: >-
      An operator that is not in this device's list remains in the graph. Early releases crash as they word that error.
    causes:
      - {cause: structure, reason: Such an operator works only where it is folded into a constant., next: *check}
      - cause: toolchain
        reason: The packer may know the operator, and this device's list lack it.
        next: &bundle lnnkb bundle MODEL -p PLATFORM --out-dir bundle
  - id: clip
    stage: pack
    pattern: '^(\w+ in Clip\.py:infer_tensor: |\w+Error: |Error occurred: )?Input must be int8, int16, or int32'
    example: Input must be int8, int16, or int32
    means: The packer refuses Clip, which ReLU6 and clamp export as, whatever the type of its input.
    causes:
      - {cause: toolchain, reason: "Clip is listed as supported, but its type test cannot pass.", next: *fix}
      - {cause: structure, reason: A plain ReLU has a path., next: lnnkb explain Clip}
  - id: quant-attribute
    stage: pack
    pattern: 'Unknown enum name: \S+ for (QuantType|RoundMethod)|variable ''quant_type''|(^|: )''(platform_quant|quant_mode)''$'
    example: "Unknown enum name: None for QuantType."
    means: >-
      The packer wants a rounding attribute that the node lacks.
      Linger 3 writes quant_mode; the venus code reads platform_quant, or takes the one for the other.
    causes:
      - {cause: toolchain, reason: The exporter and the packer disagree on the attribute., next: *fix}
      - cause: environment
        reason: The Linger release may not be the one that this Thinker expects, or the platform is misspelled.
        next: *check
  - id: axis-attribute
    stage: pack
    pattern: "(^|: )'dims?'$|axis and dims must be specified|Missing axis or dim attribute"
    example: axis and dims must be specified
    means: The packer reads a `dim` or `dims` attribute that Linger does not write.
    causes:
      - {cause: toolchain, reason: The exporter and the packer disagree on the attribute., next: *fix}
      - {cause: structure, reason: The layer can be written in a form that has a path., next: *check}
  - id: recurrent-state
    stage: pack
    pattern: Input, i2h_w, and h2h_w must have the same dtype
    example: Input, i2h_w, and h2h_w must have the same dtype
    means: The packer takes a recurrent layer's initial state for one of its weights.
    causes:
      - {cause: toolchain, reason: The exporter and the packer disagree on the order of the inputs., next: *fix}
      - {cause: structure, reason: The layer packs when it is called without an initial state., next: *check}
  - id: no-platform-code
    tools: [tpacker]
    stage: pack
    pattern: "(^|: )Unsupported platform(?!: <)"
    example: Unsupported platform
    means: >-
      The operator has no code for the platform that the node names. That is so for mars, and for a misspelled platform.
    causes:
      - {cause: toolchain, reason: The packer offers a platform that it does not implement., next: *check}
      - {cause: environment, reason: Linger may have been set to the wrong platform., next: lnnkb limits}
  - id: no-constant
    stage: pack
    pattern: '^(TypeError( in serialize\.py:serialize_model)?: |Error occurred: )?cannot unpack non-iterable NoneType object'
    example: cannot unpack non-iterable NoneType object
    means: The graph has no constant tensor, and the packer cannot write a package without one.
    causes:
      - {cause: toolchain, reason: The graph is valid; a Reshape to the same shape gets around it., next: *fix}
  - id: share-mem-overflow
    stage: pack
    pattern: SHARE-MEM to be allocated was \d+
    example: SHARE-MEM to be allocated was 496192, exceed 393216 Byte
    means: The memory plan does not fit shared memory. By default nothing is split or moved to PSRAM to make it fit.
    causes:
      - {cause: threshold, reason: Lower thresholds split large weights and move large tensors to PSRAM., next: *fix}
      - cause: split-policy
        reason: If no threshold helps, a layer needs more at once than the packer's splits can save.
        next: *check
      - {cause: structure, reason: A smaller input or fewer channels always needs less., next: *check}
    rules: [Graph/share-mem]
  - id: psram-overflow
    stage: pack
    pattern: PSRAM to be allocated was \d+
    example: SPSRAM to be allocated was 9216016, exceed 8MB
    means: Weights and large tensors together do not fit PSRAM.
    causes:
      - {cause: structure, reason: No option makes PSRAM larger; the model or its input must shrink., next: *check}
      - {cause: threshold, reason: A low --threshold4 sends tensors to PSRAM that shared memory could hold., next: *fix}
    rules: [Graph/psram]
  - id: psramsize-ignored
    pattern: 'PSRAM need capacity: (?P<needed>\d+)'
    elsewhere: \A(?=[\s\S]*Save Resource File)[\s\S]*?set psram size\((?P<allowed>\d+)\) is less than
    exceeds: [needed, allowed]
    example: "MemType.PSRAM need capacity: 1024016 Bytes"
    means: The package needs more PSRAM than --psramsize allows, and was written all the same.
    causes:
      - cause: toolchain
        reason: tpacker acknowledges --psramsize and never applies it.
        next: lnnkb explain Graph/psram
  - id: nothing-in-share-mem
    stage: pack
    pattern: '^KeyError in memory\.py|(^|: )<MemType\.SHARE_MEM: \d>$'
    example: "KeyError in memory.py:get_memory_plan: <MemType.SHARE_MEM: 2>"
    means: No tensor is left in shared memory, and the planner cannot handle that.
    causes:
      - cause: threshold
        reason: --threshold4 or -m sends everything to PSRAM.
        next: lnnkb explain Graph/some-share-mem
      - {cause: environment, reason: An empty model file ends here too., next: *check}
  - id: placement
    tools: [tpacker]
    stage: pack
    pattern: (?i)must be in share-?mem|must be .*(PSRAM|SHARE_MEM)
    example: input of conv1d must be in share-memory
    means: An operand was placed in a memory that its kernel cannot read.
    causes:
      - {cause: threshold, reason: --threshold4 and -m decide where tensors go., next: *fix}
      - {cause: structure, reason: A smaller tensor stays in shared memory., next: *check}
  - id: threshold-too-low
    stage: pack
    pattern: ^ZeroDivisionError in op_split\.py
    example: "ZeroDivisionError in op_split.py:op_split: division by zero"
    means: The packer tried to split a layer into pieces of no channels.
    causes:
      - {cause: threshold, reason: A threshold is below what the smallest piece needs., next: *fix}
      - {cause: split-policy, reason: The layer is split along its output channels only., next: *check}
  - id: cannot-split
    stage: pack
    pattern: '^AssertionError in op_split\.py:\w+: (?!Group)|input size of conv1dInt exceeds|Splitting into the smallest|min h_in of|aligned kernel_size should not exceed'
    example: input size of conv1dInt exceeds the size limit.
    means: Even the smallest piece that the packer cuts this layer into is more than the chip computes at once.
    causes:
      - cause: split-policy
        reason: >-
          The packer never cuts along the width, the time axis or the input channels, and no threshold changes that.
        next: *check
      - {cause: structure, reason: "A narrower input, or fewer input channels, fits.", next: lnnkb limits}
  - id: not-split
    stage: pack
    pattern: Input size of deconv exceeds limit|kernel size of Conv\w+ must be less than|Input2 size must not exceed|^\w+Error in layout_convert\.py:_layout_convert
    example: Input size of deconv exceeds limit
    means: An operand is more than the chip computes at once, and the packer does not split this layer to fit.
    causes:
      - {cause: split-policy, reason: The packer has no split or layout that brings it under the limit., next: *check}
      - {cause: structure, reason: The layer can be made smaller or split in the model., next: lnnkb limits}
      - {cause: threshold, reason: A weight threshold above the chip's limit leaves a layer whole., next: *fix}
  - id: endless-split
    tools: [tpacker]
    stage: pack
    pattern: ^exit status (124|137|142|143|152)\b|^KeyboardInterrupt in op_split\.py
    elsewhere: 5\. Hardware-Aware.*(?!.)(?!\n+5\.1 adapt)
    example: exit status 124 (timeout)
    means: The packer never finished splitting a layer.
    causes:
      - cause: threshold
        reason: It searches for ever when --threshold3 is below the smallest piece of a Linear.
        next: *check
      - {cause: toolchain, reason: The search has no end condition., next: *bundle}
  - id: scale
    tools: [tpacker]
    stage: pack
    pattern: "[Ss]cale.* (mismatch|match|must be same)|power of 2|does not support left shift"
    example: Input scale does not match expected value
    means: A scale is not a power of two, or differs from the one that the node before wrote.
    causes:
      - cause: structure
        reason: Most often a float operator sits between two quantized ones, and the node after it is blamed.
        next: *check
      - {cause: toolchain, reason: The packer loses track of scales across some operators., next: *bundle}
  - id: malformed-file
    tools: [tpacker]
    stage: pack
    pattern: ^(KeyError in load_model\.py:_convert_from|ValueError in load_model\.py:_(parse_array|convert_from))
    example: "KeyError in load_model.py:_convert_from_onnx_model: 't4'"
    means: >-
      The file is not a graph that the packer can load: a node is out of order, or a tensor lacks its name or data.
    causes:
      - cause: structure
        reason: The file was probably edited after the export; the check names the fault.
        next: *check
  - id: config-value
    tools: [tpacker]
    pattern: ^TypeError in .*not supported between instances of .*'str'
    elsewhere: 1\.2 Parse config file input passed
    example: "TypeError in op_split.py:op_split: '>' not supported between instances of 'str' and 'int'"
    means: A number in the file of --config_file stands in quotes.
    causes:
      - cause: environment
        reason: tpacker uses the file's values as they are.
        next: lnnkb check MODEL -p PLATFORM --config_file FILE
  - id: packer-bug
    tools: [tpacker]
    stage: pack
    pattern: ^(NameError|UnboundLocalError|CDefError) in|name '\w+' is not defined|cannot access local variable|local variable .* referenced before|^\w+Error in \w+\.py:serialize\b
    example: "NameError in op_split.py:op_split: name 'kerrnel_h' is not defined"
    means: The packer reached code of its own that cannot run.
    causes:
      - {cause: toolchain, reason: "This is a programming error, whatever the model.", next: *bundle}
      - cause: structure
        reason: The model takes a rarely used path that another form of the layer avoids.
        next: *check
    broad: true
  - id: operator-limit
    tools: [tpacker]
    stage: pack
    pattern: ^(AssertionError|ValueError|NotImplementedError) in \w+\.py:(infer_tensor|checkparams|__init__|normalize|get_\w*workspace|\w+_rearrange|pack_params|combine4bit_8bit|calc_\w+|op_split|op_divide|stream_convert)\b
    example: "AssertionError in Conv2dInt.py:checkparams: kernel_w for Conv2dInt exceed limit"
    means: A node is outside what its operator accepts on this platform, in type, shape or attributes.
    causes:
      - cause: structure
        reason: The check names the node and the limit; a node behind a float operator can be a victim.
        next: *check
    broad: true
  - id: known-refusal
    tools: [tpacker]
    stage: pack
    pattern: '^(Error occurred|\w+Error): '
    example: "Error occurred: Kernel width exceeds limit"
    means: The packer refused the graph, with a message that a rule of the matrix knows.
    causes:
      - {cause: structure, reason: The check names the node and the limit., next: *check}
    broad: true
    needs_rule: true
  - id: packer-crash
    tools: [tpacker]
    stage: pack
    pattern: ^(?!Assertion|Value|NotImplemented|Keyboard|SystemExit|Memory)\w+ in \w+\.py|^exit status 13[2-69]\b
    example: "IndexError in remove_slice.py:remove_slice: list index out of range"
    means: The packer crashed on a graph that it did not expect.
    causes:
      - {cause: toolchain, reason: It should have packed the graph or refused it in words., next: *bundle}
      - {cause: structure, reason: Another form of the same computation may pack., next: *check}
    broad: true
  - id: refused
    tools: [tpacker]
    stage: pack
    pattern: ^(Assertion|Value|NotImplemented)Error in \w+\.py
    example: AssertionError in remove_quant_dequant.py:remove_dquant
    means: The graph breaks an assumption of the packer.
    causes:
      - {cause: structure, reason: The check names what the packer assumes., next: *check}
      - {cause: toolchain, reason: "If the check finds nothing, the assumption is undocumented.", next: *bundle}
    vague: true
  - id: report-dma
    stage: pack
    pattern: "^memory report: SHARE_MEM overflows.* mostly dma"
    example: "memory report: SHARE_MEM overflows with 825520 of 393216 bytes, mostly dma (820800 bytes)"
    means: >-
      The two buffers into which weights are prefetched fill shared memory.
      Each is as large as the largest layer that uses it.
    causes:
      - cause: threshold
        reason: --threshold3 splits Linear weights, and --threshold1 convolution weights.
        next: tpacker -g MODEL -d False --threshold1 65536 --threshold3 65536
    rules: [Graph/share-mem]
  - id: report-workspace
    stage: pack
    pattern: "^memory report: SHARE_MEM overflows.* mostly workspace"
    example: "memory report: SHARE_MEM overflows with 617984 of 393216 bytes, mostly workspace (614400 bytes)"
    means: One layer's scratch space fills shared memory.
    causes:
      - {cause: split-policy, reason: The packer does not cut that layer finely enough., next: *check}
      - {cause: threshold, reason: --threshold2 splits a convolution by its output., next: *fix}
    rules: [Graph/share-mem]
  - id: report-tensors
    stage: pack
    pattern: "^memory report: SHARE_MEM overflows"
    example: "memory report: SHARE_MEM overflows with 496192 of 393216 bytes, mostly tensors (460800 bytes)"
    means: Feature maps that are alive together fill shared memory.
    causes:
      - cause: threshold
        reason: --threshold4 moves larger tensors to PSRAM.
        next: tpacker -g MODEL -d False --threshold4 65536
      - {cause: split-policy, reason: Some layers need their whole operand in shared memory., next: *check}
    rules: [Graph/share-mem]
  - id: report-psram
    stage: pack
    pattern: "^memory report: PSRAM overflows"
    example: "memory report: PSRAM overflows with 9216016 of 8388608 bytes, mostly tensors (9216000 bytes)"
    means: Weights and large tensors together do not fit PSRAM.
    causes:
      - {cause: structure, reason: No option makes PSRAM larger; the model or its input must shrink., next: *check}
    rules: [Graph/psram]
