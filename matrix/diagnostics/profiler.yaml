# yaml-language-server: $schema=../../schema/diagnostics.schema.json
format_version: 3
title: tprofile
tools:
  - name: tprofile
    platforms: [arcs]
    packages: [tprofile]
    succeeds: ^op_name, op_cycles|^[^;\s]+;.*;(cpu|dma|luna) \d+$
    silent: true
    caveat: tprofile counts no cycles for an operator that it does not know.
signatures:
  - id: profile-input
    pattern: 'Value info .* not found in graph|^AssertionError in onnx_profile\.py:tprofile: .* is not a file'
    example: Value info t2 not found in graph.
    means: >-
      tprofile reads the graph that tpacker dumps after splitting, 7_graph_op_split.onnx, and not the exported model.
    causes:
      - cause: environment
        reason: The gate makes that dump and runs tprofile on it.
        next: &gate lnnkb gate MODEL -p PLATFORM --out-dir gate
  - id: profile-options
    pattern: Format \S+ is not (supported|implemented)|^TypeError in onnx_profile\.py:tprofile
    example: Format None is not supported.
    means: --format and --output have no defaults.
    causes:
      - cause: environment
        reason: The formats are csv, speedscope and debug.
        next: tprofile --input 7_graph_op_split.onnx --output cycles.csv --format csv
  - id: profile-platform
    pattern: '(^|: )Platform \S+ is not supported'
    example: Platform venusA is not supported.
    means: tprofile has a timing model for arcs only.
    causes:
      - {cause: toolchain, reason: Time on another platform must be measured on the chip., next: *gate}
  - id: profile-operator
    tools: [tprofile]
    pattern: ^\w+ in \w+\.py:_estimate_(?P<op>\w+)_cycles|^\w+Error in onnx_profile\.py:(?!tprofile|main|parse_)|^AssertionError:\s\w+ must equal \d+ (in|out)put
    example: "AssertionError in onnx_profile.py:_estimate_linearint_cycles: linearint must equal 3 inputs"
    means: >-
      tprofile's estimate for this operator fails on nodes as the packer writes them.
      The message may name another operator.
    causes:
      - cause: toolchain
        reason: The model is not at fault; --outputs can cut it before that node.
        next: lnnkb gate MODEL -p PLATFORM --out-dir gate --outputs NAME
    broad: true
  - id: profiler-crash
    tools: [tprofile]
    pattern: ^(?!Keyboard|SystemExit|Memory)\w+ in \w+\.py
    example: "KeyError in onnx_profile.py:main: 'x'"
    means: tprofile itself crashed.
    causes:
      - {cause: toolchain, reason: Its estimate never decides whether a model works., next: *gate}
    broad: true
