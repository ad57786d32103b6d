"""The modules that the probes in matrix/adaptations/ describe. Their text is run as Python, so take only your own."""

import torch
from torch import nn

NAMES = {"__name__": __name__, "torch": torch, "nn": nn, "F": nn.functional}


class ProbeModule(nn.Module):
    def __init__(self, probe):
        super().__init__()
        self.probe = probe
        self.layers = nn.ModuleDict({name: eval(text, NAMES) for name, text in probe.layers.items()})
        self.before, self.behind = nn.Identity(), nn.Identity()
        if probe.around not in ("behind", "none"):
            self.before = self._plain_layer(probe.input)
        if probe.around not in ("before", "none"):
            self.behind = self._plain_layer(self.eval()(*self.sample(1)).shape)

    def _plain_layer(self, shape):
        if self.probe.around == "linear" or len(shape) == 2:
            return nn.Linear(shape[-1], shape[-1])
        return (nn.Conv2d if len(shape) == 4 else nn.Conv1d)(shape[1], shape[1], 1)

    def sample(self, batch):
        """A state has its batch second, as those of PyTorch's recurrent layers do."""
        state = [torch.randn(self.probe.state[0], batch, *self.probe.state[2:]) / 2] if self.probe.state else []
        return torch.randn(batch, *self.probe.input[1:]), *state

    def forward(self, x, state=None):
        return self.behind(eval(self.probe.forward, {**NAMES, **self.layers, "x": self.before(x), "state": state}))
