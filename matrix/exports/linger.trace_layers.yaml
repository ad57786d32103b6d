# yaml-language-server: $schema=../../schema/export.schema.json
format_version: 3
name: linger.trace_layers
summary: >-
  Fuses a batch norm into the convolution before it, and scales a layer for the nn.ReLU behind it.
  A float file does not show these faults.
onnx: [Fusion]
conditions:
  - id: subclass
    when: "'subclass' in marks"
    stage: numerics
    linger: ">=3.0.9"
    says: trace_layers takes this module for a plain batch norm.
    effect: It fuses the module away in silence, and its activation with it.
    advice: Use nn.BatchNorm2d and the activation as two modules.
  - id: forked
    when: "'forked' in marks and 'relu' not in marks"
    stage: numerics
    linger: ">=3.0.9"
    says: trace_layers fuses this batch norm into a convolution whose result is also read elsewhere.
    effect: Those readers get normalised values, in silence.
    advice: &own Put a depthwise 1x1 convolution with weights of 1 ahead of the batch norm.
  - id: across
    when: "'across' in marks and 'relu' not in marks"
    stage: numerics
    linger: ">=3.0.9"
    severity: warning
    says: trace_layers may fuse this batch norm into the last convolution, across the operations between them.
    effect: It compares the ids of tensors, and Python gives the id of a freed tensor to a later one.
    advice: *own
  - id: unlike-calls
    when: "'unlike-calls' in marks and 'relu' not in marks"
    stage: numerics
    linger: ">=3.0.9"
    says: trace_layers fuses this batch norm into a convolution, and one of the two is also called without the other.
    effect: Every call of the convolution gets one batch norm, and no call of the batch norm does anything.
    advice: Give each call layers of its own.
  - id: relu-scale
    when: "'relu' in marks and ('forked' in marks or 'unlike-calls' in marks)"
    stage: numerics
    linger: ">=3.0.9"
    says: >-
      trace_layers scales the layer before this nn.ReLU for its positive values alone, and others read that layer too.
    effect: They get negative values that are cut off, in silence.
    advice: &function Call torch.relu in place of the module.
  - id: relu-across
    when: "'relu' in marks and 'across' in marks"
    stage: numerics
    linger: ">=3.0.9"
    severity: warning
    says: trace_layers may scale the last layer for this nn.ReLU, across the operations between them.
    effect: It compares the ids of tensors. If it pairs the two, that layer's negative values are cut off.
    advice: *function
  - id: incomplete
    when: "'incomplete' in marks"
    stage: numerics
    linger: ">=3.0.9"
    source: linger/initialize.py
    says: A fused batch norm must have weights and running statistics.
    effect: Loading the float checkpoint after linger.init stops, and without it the layer has fresh weights.
    advice: Use affine=True and track_running_stats=True.
  - id: eps
    when: "'own-eps' in marks"
    stage: numerics
    linger: ">=3.0.9"
    severity: warning
    source: linger/initialize.py
    says: Linger folds a checkpoint's batch norm with an eps of 1e-5, whatever the module's own.
    advice: Add the difference to running_var, and use the default eps.
sources:
  linger/layer_tracer.py: ["3.0.9", "3.0.10", "3.1.0", "3.1.1"]
