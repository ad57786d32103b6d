# yaml-language-server: $schema=../../schema/family.schema.json
format_version: 3
family: detection
title: Detection
summary: >-
  A one-stage detector without anchors (FCOS) on a depthwise-separable backbone. It predicts on two grids, with cells of
  8 and of 16 pixels, and has no pyramid, so it needs neither upsampling nor concatenation.
also: [FCOS, YOLO, YOLOv5, YOLOv8, SSD, SSDLite, NanoDet, object detection, detector, 目标检测]
paper: "Tian et al., FCOS: Fully Convolutional One-Stage Object Detection (2019)"
source: https://arxiv.org/abs/1904.01355
blocks: detectors
axes: [N, C, H, W]
input_means: an image
example: [1, 3, 128, 128]
classes: 3
outputs: >-
  For each grid, the finer first, it returns a logit for each class, and the distances from each cell's centre to the
  four sides of its box. Train it with a focal loss and an IoU loss.
  Decode the boxes and suppress duplicates in your own code.
widths: [4, 6, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64]
depth:
  counts: separable blocks without a stride
  least: 0
  usual: 4
  most: 16
code: |
  import torch
  from torch import nn

  WIDTH = {{ width }}
  CLASSES = {{ classes }}


  def unit(inputs, outputs, kernel, stride=1, groups=1):
      convolution = nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, groups=groups, bias=False)
      return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


  def separable(inputs, outputs, stride=1):
      return nn.Sequential(unit(inputs, inputs, 3, stride, groups=inputs), unit(inputs, outputs, 1))


  class Detector(nn.Module):
      def __init__(self):
          super().__init__()
          self.fine = nn.Sequential(
              unit({{ C }}, WIDTH, 3, 2),
              separable(WIDTH, 2 * WIDTH, 2),
              separable(2 * WIDTH, 4 * WIDTH, 2),
  {% for _ in range(depth // 2) %}
              separable(4 * WIDTH, 4 * WIDTH),
  {% endfor %}
          )
          self.coarse = nn.Sequential(
              separable(4 * WIDTH, 8 * WIDTH, 2),
  {% for _ in range((depth + 1) // 2) %}
              separable(8 * WIDTH, 8 * WIDTH),
  {% endfor %}
          )
          # Scores and boxes are outputs of their own, so that each keeps its own scale.
          self.fine_scores = nn.Conv2d(4 * WIDTH, CLASSES, 1)
          self.fine_boxes = nn.Conv2d(4 * WIDTH, 4, 1)
          self.coarse_scores = nn.Conv2d(8 * WIDTH, CLASSES, 1)
          self.coarse_boxes = nn.Conv2d(8 * WIDTH, 4, 1)

      def forward(self, image):
          fine = self.fine(image)
          coarse = self.coarse(fine)
          return self.fine_scores(fine), self.fine_boxes(fine), self.coarse_scores(coarse), self.coarse_boxes(coarse)


  def build():
      return Detector(), torch.zeros({{ N }}, {{ C }}, {{ H }}, {{ W }})
