# yaml-language-server: $schema=../../schema/family.schema.json
format_version: 3
family: keyword-spotting
title: Keyword spotting
summary: >-
  A depthwise-separable convolutional network (DS-CNN), which classifies the spectrogram of a whole word.
  Strides shrink the map until a small max pool covers it, in place of the paper's average pool.
also: [DS-CNN, KWS, wake word, speech commands, 关键词识别, 唤醒词, 命令词]
paper: "Zhang et al., Hello Edge: Keyword Spotting on Microcontrollers (2017)"
source: https://arxiv.org/abs/1711.07128
blocks: keyword-spotting
axes: [N, C, H, W]
input_means: a spectrogram, such as 49 frames of 10 coefficients
example: [1, 1, 49, 10]
classes: 12
outputs: It returns one logit for each class. Train it with cross-entropy.
widths: [8, 12, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512]
depth:
  counts: separable blocks without a stride
  least: 0
  usual: 3
  most: 12
code: |
  {# How often each side is halved: until a pool of 4 covers it. #}
  {% set down = namespace(H=0, W=0) %}
  {% for times in range(32) %}
    {% set down.H = down.H + (halved(H, times) > 4) %}
    {% set down.W = down.W + (halved(W, times) > 4) %}
  {% endfor %}
  {% macro stride(step) %}{{ (1 + (step < down.H), 1 + (step < down.W)) }}{% endmacro %}
  import torch
  from torch import nn

  WIDTH = {{ width }}


  def unit(inputs, outputs, kernel, stride=1, groups=1):
      convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
      return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


  def separable(stride=1):
      return nn.Sequential(unit(WIDTH, WIDTH, 3, stride, groups=WIDTH), unit(WIDTH, WIDTH, 1))


  def build():
      model = nn.Sequential(
          unit({{ C }}, WIDTH, 5, {{ stride(0) }}),
  {% for step in range(1, [down.H, down.W, 2] | max) %}
          separable({{ stride(step) }}),
    {% for _ in range(depth if step == 1 else 0) %}
          separable(),
    {% endfor %}
  {% endfor %}
          nn.MaxPool2d({{ (halved(H, down.H), halved(W, down.W)) }}, stride=1),
          nn.Flatten(),
          nn.Linear(WIDTH, {{ classes }}),
      )
      return model, torch.zeros({{ N }}, {{ C }}, {{ H }}, {{ W }})
trained:
  - data: Spoken digits
    requirements: --input 1,1,32,32 --classes 10 -p arcs --toolchain 3.0.10 --max-psram 32KB --max-share-mem 16KB
    width: 24
    depth: 3
    parameters: 5074
    macs: 369264
    share_mem_bytes: 12912
    psram_bytes: 21168
    epochs: 20
    float_accuracy: 0.9717
    accuracy: 0.9733
  - data: Spoken digits
    requirements: --input 1,1,32,32 --classes 10 -p arcs --toolchain 3.0.10 --max-psram 128KB --max-share-mem 64KB
    width: 112
    depth: 3
    parameters: 72922
    macs: 4404064
    share_mem_bytes: 60560
    psram_bytes: 107680
    epochs: 20
    float_accuracy: 0.9967
    accuracy: 0.9967
