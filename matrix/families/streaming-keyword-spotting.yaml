# yaml-language-server: $schema=../../schema/family.schema.json
format_version: 3
family: streaming-keyword-spotting
title: Streaming keyword spotting
summary: >-
  A stack of light GRUs (Li-GRU), which takes one frame in each call and carries what it has heard as state.
  Each cell is written from linear layers, so it needs no recurrent operator and no concatenation.
also: [Li-GRU, light GRU, streaming KWS, streaming, 流式唤醒, 流式关键词识别]
paper: Ravanelli et al., Light Gated Recurrent Units for Speech Recognition (2018)
source: https://arxiv.org/abs/1803.10225
blocks: streaming
axes: [N, F]
input_means: the features of one call, which may be those of several frames side by side
example: [1, 40]
classes: 12
outputs: >-
  It returns one logit for each class, and then its states.
  To train it, call it frame by frame from states of zeros, and take the cross-entropy of the last call.
widths: [8, 12, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384, 448, 512]
depth:
  counts: recurrent layers
  least: 1
  usual: 1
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


  class Spotter(nn.Module):
      def __init__(self):
          super().__init__()
          self.front = nn.Sequential(nn.Linear({{ F }}, WIDTH), nn.ReLU())
  {% for layer in layers %}
          self.cell{{ layer }} = LightGRU()
  {% endfor %}
          self.head = nn.Linear(WIDTH, {{ classes }})

      def forward(self, frame{{ states }}):
  {% for layer in layers %}
          state{{ layer }} = self.cell{{ layer }}({{ "state%d" % (layer - 1) if layer > 1 else "self.front(frame)" }}, state{{ layer }})
  {% endfor %}
          return self.head(state{{ depth }}){{ states }}


  def build():
      return Spotter(), (torch.zeros({{ N }}, {{ F }}){{ ", torch.zeros(%d, WIDTH)" % N * depth }})
trained:
  - data: Spoken digits
    requirements: --input 1,64 --classes 10 -p arcs --toolchain 3.0.10 --max-psram 32KB --max-share-mem 16KB
    width: 64
    depth: 1
    parameters: 21450
    macs: 21120
    share_mem_bytes: 9280
    psram_bytes: 32064
    epochs: 40
    float_accuracy: 0.9967
    accuracy: 0.9933
  - data: Spoken digits
    requirements: --input 1,64 --classes 10 -p arcs --toolchain 3.0.10 --max-psram 128KB --max-share-mem 64KB
    width: 160
    depth: 1
    parameters: 115050
    macs: 114240
    share_mem_bytes: 53920
    psram_bytes: 127104
    epochs: 40
    float_accuracy: 0.9867
    accuracy: 0.985
