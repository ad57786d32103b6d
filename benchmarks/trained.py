"""Small networks of different kinds, the public data for them, and a short training. Needs torch and torchaudio."""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

CLASSES, BINS, FRAMES, CHUNK = 10, 32, 32, 2
TEST_TAKES, TRAINING_IMAGES, TEST_IMAGES = 10, 20000, 2000


@cache
def spoken_digits(folder):
    """Raw log-mel features as [clips, bins, frames], from the recordings of the Free Spoken Digit Dataset."""
    import torchaudio

    mel = torchaudio.transforms.MelSpectrogram(8000, n_fft=256, hop_length=160, n_mels=BINS)
    parts = {False: [], True: []}
    for file in sorted(Path(folder).glob("*.wav")):
        digit, _, take = file.stem.split("_")
        sound = torchaudio.load(file)[0][0]
        sound = functional.pad(sound, (0, 160 * (FRAMES - 1) - len(sound)))
        parts[int(take) < TEST_TAKES].append(((mel(sound) + 1e-6).log(), torch.tensor(int(digit))))
    return [tuple(map(torch.stack, zip(*part, strict=True))) for part in parts.values()]


@cache
def fashion(folder):
    def read(name, header, count):
        content = gzip.decompress(Path(folder, f"{name}-ubyte.gz").read_bytes())
        return torch.from_numpy(np.frombuffer(content, np.uint8, count, header).copy())

    return [
        (
            (read(f"{part}-images-idx3", 16, count * 784).reshape(-1, 1, 28, 28) / 255 - 0.286) / 0.353,
            read(f"{part}-labels-idx1", 8, count).long(),
        )
        for part, count in (("train", TRAINING_IMAGES), ("t10k", TEST_IMAGES))
    ]


def unit(inputs, outputs, size, stride=1, groups=1, activation=nn.ReLU, rank=2):
    convolution, norm = (nn.Conv2d, nn.BatchNorm2d) if rank == 2 else (nn.Conv1d, nn.BatchNorm1d)
    layers = [convolution(inputs, outputs, size, stride, size // 2, groups=groups, bias=False), norm(outputs)]
    return nn.Sequential(*layers, *([activation()] if activation else []))


def head(channels, rank=2):
    pool = nn.AdaptiveAvgPool2d(1) if rank == 2 else nn.AdaptiveAvgPool1d(1)
    return pool, nn.Flatten(), nn.Linear(channels, CLASSES)


class Residual(nn.Module):
    def __init__(self, *layers, activation=nn.Identity):
        super().__init__()
        self.branch, self.activation = nn.Sequential(*layers), activation()

    def forward(self, x):
        return self.activation(x + self.branch(x))


class SqueezeExcite(nn.Module):
    def __init__(self, channels, gate=nn.Sigmoid):
        super().__init__()
        self.pool, self.gate = nn.AdaptiveAvgPool2d(1), gate()
        self.reduce, self.expand = nn.Conv2d(channels, channels // 4, 1), nn.Conv2d(channels // 4, channels, 1)

    def forward(self, x):
        return x * self.gate(self.expand(torch.relu(self.reduce(self.pool(x)))))


def resnet_1d():
    def block():
        return Residual(unit(48, 48, 5, rank=1), unit(48, 48, 5, activation=None, rank=1), activation=nn.ReLU)

    return nn.Sequential(unit(BINS, 48, 3, rank=1), block(), unit(48, 48, 3, 2, rank=1), block(), *head(48, 1))


def linear_layers():
    hidden = nn.Linear(BINS * FRAMES, 128), nn.ReLU(), nn.Linear(128, 64), nn.ReLU()
    return nn.Sequential(nn.Flatten(), *hidden, nn.Linear(64, CLASSES))


def separable():
    blocks = (nn.Sequential(unit(32, 32, 3, stride, 32), unit(32, 32, 1)) for stride in (2, 1, 1))
    return nn.Sequential(nn.Unflatten(1, (1, BINS)), unit(1, 32, 5, 2), *blocks, *head(32))


def plain():
    stages = ((nn.Conv2d(a, b, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2)) for a, b in ((1, 8), (8, 16)))
    classifier = nn.Flatten(), nn.Linear(784, 64), nn.ReLU(), nn.Linear(64, CLASSES)
    return nn.Sequential(*(layer for stage in stages for layer in stage), *classifier)


def inverted(activation, gate=None):
    def block(inputs, outputs, stride):
        wide = 3 * inputs
        layers = [unit(inputs, wide, 1, activation=activation), unit(wide, wide, 3, stride, wide, activation)]
        layers += [*([SqueezeExcite(wide, gate)] if gate else []), unit(wide, outputs, 1, activation=None)]
        return Residual(*layers) if stride == 1 else nn.Sequential(*layers)

    blocks = block(8, 16, 2), block(16, 16, 1), block(16, 24, 2), unit(24, 64, 1, activation=activation)
    return nn.Sequential(unit(1, 8, 3, 2, activation=activation), *blocks, *head(64))


def excited_resnet():
    def block(width):
        layers = unit(width, width, 3), unit(width, width, 3, activation=None), SqueezeExcite(width)
        return Residual(*layers, activation=nn.ReLU)

    return nn.Sequential(unit(1, 16, 3, 2), unit(16, 16, 3, 2), block(16), unit(16, 32, 3, 2), block(32), *head(32))


class WholeLSTM(nn.Module):
    def __init__(self):
        super().__init__()
        self.front, self.lstm = unit(BINS, 32, 3, 2, rank=1), nn.LSTM(32, 48, batch_first=True)
        self.classify = nn.Linear(48, CLASSES)

    def forward(self, x):
        return self.classify(self.lstm(self.front(x).transpose(1, 2))[0][:, -1])


class StreamingGRU(nn.Module):
    """Takes any even number of frames, the two frames before them, and the GRU's state."""

    def __init__(self):
        super().__init__()
        self.front = nn.Sequential(nn.Conv1d(BINS, 48, 4, 2), nn.BatchNorm1d(48), nn.ReLU())
        self.gru, self.classify = nn.GRU(48, 64, batch_first=True), nn.Linear(64, CLASSES)

    def forward(self, frames, past, hidden):
        frames = torch.cat([past, frames], 2)
        features, hidden = self.gru(self.front(frames).transpose(1, 2), hidden)
        return self.classify(features[:, -1]), frames[:, :, -2:], hidden

    def start(self, batch):
        return torch.zeros(batch, BINS, 2), torch.zeros(1, batch, 64)


@dataclass
class Network:
    kind: str
    build: Callable[[], nn.Module]
    data: str
    epochs: int
    rate: float = 1e-2


NETWORKS = {
    "resnet-1d": Network("Conv1d ResNet", resnet_1d, "digits", 8),
    "linear": Network("Three linear layers", linear_layers, "digits", 30, 1e-3),
    "separable": Network("Depthwise-separable CNN", separable, "digits", 8, 3e-2),
    "lstm": Network("Conv1d and LSTM", WholeLSTM, "digits", 12),
    "streaming-gru": Network("Streaming Conv1d and GRU", StreamingGRU, "digits", 12),
    "plain": Network("CNN with max pools", plain, "fashion", 2),
    "relu6": Network("Inverted residuals, ReLU6", lambda: inverted(nn.ReLU6), "fashion", 2),
    "hardswish": Network(
        "Inverted residuals, Hardswish, squeeze-excite", lambda: inverted(nn.Hardswish, nn.Hardsigmoid), "fashion", 2
    ),
    "excited": Network("ResNet with squeeze-excite", excited_resnet, "fashion", 2),
}


def scores(model, x):
    return model(x, *model.start(len(x)))[0] if isinstance(model, StreamingGRU) else model(x)


def fit(model, x, labels, epochs, rate, scores=scores):
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(x)).split(64)]
    optimizer = torch.optim.AdamW(model.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, len(batches))
    for batch in batches:
        optimizer.zero_grad()
        functional.cross_entropy(scores(model, x[batch]), labels[batch]).backward()
        optimizer.step()
        schedule.step()
    return model


def trained(name, x, labels, folder):
    """The weights are kept in `folder`, and trained only if they are not there."""
    torch.manual_seed(0)
    network, file = NETWORKS[name], folder / f"{name}.pt"
    model = network.build()
    if not file.exists():
        torch.save(fit(model, x, labels, network.epochs, network.rate).state_dict(), file)
    model.load_state_dict(torch.load(file))
    return model.eval()
