"""How the time of `lnnkb.torch.adapt` grows with a model, each of whose blocks needs several changes."""

import sys
import time

import torch
from torch import nn

import lnnkb.torch

COUNTS = (50, 150, 500)
MOST_GROWTH = 1.5
"""Of the time for one block, from the smallest model to the largest."""


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.conv, self.norm, self.relu = nn.Conv1d(8, 8, 3), nn.BatchNorm1d(8), nn.ReLU(inplace=True)

    def forward(self, x):
        y = self.norm(self.conv(nn.functional.pad(x, (2, 0))))
        y.add_(x)
        return self.relu(y.flatten(start_dim=2))


def seconds_for(count, matrix):
    model = nn.Sequential(nn.Conv1d(8, 8, 1), *(Block() for _ in range(count))).eval()
    started = time.process_time()
    adapted = lnnkb.torch.adapt(model, torch.randn(1, 8, 16), "arcs", matrix=matrix)
    if len(adapted.changes) < 3 * count:
        sys.exit(f"not every block was adapted, so the time would mean nothing:\n{adapted}")
    return time.process_time() - started


def main():
    torch.set_num_threads(1)
    torch.manual_seed(0)
    seconds_for(1, matrix := lnnkb.Matrix())  # which reads the records
    per_block = []
    for count in COUNTS:
        per_block.append(seconds_for(count, matrix) / count)
        print(f"{count} blocks: {per_block[-1] * count:.1f} s, {1000 * per_block[-1]:.0f} ms a block", flush=True)
    sys.exit(per_block[-1] > MOST_GROWTH * per_block[0])


if __name__ == "__main__":
    main()
