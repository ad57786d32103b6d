# yaml-language-server: $schema=../../schema/family.schema.json
format_version: 3
family: denoising
title: Denoising
summary: >-
  A recurrent noise suppressor of the kind of NSNet2, which takes one frame of a spectrum in each call and returns a
  gain for each bin. Its cells are light GRUs, written from linear layers.
also: [NSNet, NSNet2, RNNoise, noise suppression, speech enhancement, 降噪, 语音增强]
paper: Braun and Tashev, Data Augmentation and Loss Normalization for Deep Noise Suppression (2020)
source: https://arxiv.org/abs/2008.06412
blocks: streaming
axes: [N, F]
input_means: the log magnitudes of one frame's bins
example: [1, 129]
outputs: >-
  It returns a gain from 0 to 1 for each bin, and then its states. To train it, call it frame by frame from states of
  zeros, and compare the noisy magnitudes times the gains with the clean ones.
widths: [8, 12, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512]
depth:
  counts: recurrent layers
  least: 1
  usual: 2
  most: 4
code: |
  {% set layers = range(1, depth + 1) %}
  {% set states %}{% for layer in layers %}, state{{ layer }}{% endfor %}{% endset %}
  import torch
  from torch import nn

  WIDTH = {{ width }}
  # For lnnkb.torch.quantize(..., states=STATES): each argument, and the output that feeds it.
  STATES = {{ "{" }}{% for layer in layers %}{{ layer }}: {{ layer }}{{ ", " if layer < depth }}{% endfor %}}


  class LightGRU(nn.Module):
      def __init__(self):
          super().__init__()
          self.gate_of_input = nn.Linear(WIDTH, WIDTH)
          self.gate_of_state = nn.Linear(WIDTH, WIDTH)
          self.new_of_input = nn.Linear(WIDTH, WIDTH)
          self.new_of_state = nn.Linear(WIDTH, WIDTH)

      def forward(self, x, state):
          keep = torch.sigmoid(self.gate_of_input(x) + self.gate_of_state(state))
          new = torch.relu(self.new_of_input(x) + self.new_of_state(state))
          return new + keep * (state + new * -1.0)  # Linger does not quantize a subtraction


  class Denoiser(nn.Module):
      def __init__(self):
          super().__init__()
          self.front = nn.Sequential(nn.Linear({{ F }}, WIDTH), nn.ReLU())
  {% for layer in layers %}
          self.cell{{ layer }} = LightGRU()
  {% endfor %}
          self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, {{ F }}), nn.Sigmoid())

      def forward(self, frame{{ states }}):
  {% for layer in layers %}
          state{{ layer }} = self.cell{{ layer }}({{ "state%d" % (layer - 1) if layer > 1 else "self.front(frame)" }}, state{{ layer }})
  {% endfor %}
          return self.head(state{{ depth }}){{ states }}


  def build():
      return Denoiser(), (torch.zeros({{ N }}, {{ F }}){{ ", torch.zeros(%d, WIDTH)" % N * depth }})
