# yaml-language-server: $schema=../../schema/family.schema.json
format_version: 3
family: image-classification
title: Image classification
summary: >-
  A small residual network (ResNet) in three stages, each twice as wide as the one before. A strided convolution begins
  each stage, in place of the paper's 1x1 shortcut, and a max pool stands for its average pool.
also: [ResNet, ResNet-8, ResNet-18, MobileNet, VGG, image classifier, 图像分类]
paper: He et al., Deep Residual Learning for Image Recognition (2015)
source: https://arxiv.org/abs/1512.03385
blocks: image-classifiers
axes: [N, C, H, W]
input_means: an image
example: [1, 3, 96, 96]
classes: 10
outputs: It returns one logit for each class. Train it with cross-entropy.
widths: [4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64, 80, 96]
depth:
  counts: residual blocks
  least: 0
  usual: 3
  most: 12
code: |
  {# How often each side is halved: until a pool of 4 covers it. The last three times begin the stages. #}
  {% set down = namespace(H=0, W=0) %}
  {% for times in range(32) %}
    {% set down.H = down.H + (halved(H, times) > 4) %}
    {% set down.W = down.W + (halved(W, times) > 4) %}
  {% endfor %}
  {% set steps = [down.H, down.W, 3] | max %}
  {% macro stride(step) %}{{ (1 + (steps - step <= down.H), 1 + (steps - step <= down.W)) }}{% endmacro %}
  import torch
  from torch import nn

  WIDTH = {{ width }}


  def convolution(inputs, outputs, stride=1):
      return nn.Sequential(nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs))


  def unit(inputs, outputs, stride=1):
      return nn.Sequential(convolution(inputs, outputs, stride), nn.ReLU())
  {% if depth %}


  class Residual(nn.Module):
      def __init__(self, channels):
          super().__init__()
          self.branch = nn.Sequential(unit(channels, channels), convolution(channels, channels))

      def forward(self, x):
          return torch.relu(x + self.branch(x))
  {% endif %}


  def build():
      model = nn.Sequential(
  {% for step in range(steps - 2) %}
          unit({{ "WIDTH" if step else C }}, WIDTH, {{ stride(step) }}),
  {% endfor %}
  {% for _ in range(depth // 3) %}
          Residual(WIDTH),
  {% endfor %}
          unit(WIDTH, 2 * WIDTH, {{ stride(steps - 2) }}),
  {% for _ in range((depth + 2) // 3) %}
          Residual(2 * WIDTH),
  {% endfor %}
          unit(2 * WIDTH, 4 * WIDTH, {{ stride(steps - 1) }}),
  {% for _ in range((depth + 1) // 3) %}
          Residual(4 * WIDTH),
  {% endfor %}
          nn.MaxPool2d({{ (halved(H, down.H), halved(W, down.W)) }}, stride=1),
          nn.Flatten(),
          nn.Linear(4 * WIDTH, {{ classes }}),
      )
      return model, torch.zeros({{ N }}, {{ C }}, {{ H }}, {{ W }})
trained:
  - data: Fashion-MNIST
    requirements: --input 1,1,28,28 --classes 10 -p arcs --toolchain 3.0.10 --max-macs 300000
    width: 4
    depth: 3
    parameters: 7778
    macs: 226384
    share_mem_bytes: 7088
    psram_bytes: 19968
    epochs: 6
    float_accuracy: 0.8825
    accuracy: 0.8835
  - data: Fashion-MNIST
    requirements: --input 1,1,28,28 --classes 10 -p arcs --toolchain 3.0.10 --max-macs 1500000
    width: 10
    depth: 3
    parameters: 47510
    macs: 1387840
    share_mem_bytes: 35024
    psram_bytes: 64944
    epochs: 6
    float_accuracy: 0.8995
    accuracy: 0.8995
