# yaml-language-server: $schema=../../schema/runtime.schema.json
format_version: 2
operator: LogSoftmax
conditions:
  - id: dtype
    platforms: [venus]
    stage: run
    tensor: x
    dtype: [float32]
    effect: Once the packer has removed the Dequant before it, the kernel gets integers and aborts.
    advice: Leave log_softmax out of the export, and apply it on the host.
    refusal: SIGABRT.*float data
    probes: {only: reject, because: "The venus simulator cannot be built with its softmax, which is in a HiFi library."}
