from __future__ import annotations

from typing import Any

from lnnkb.records.models.base import Id, Name, Record
from lnnkb.records.part import Part


class Use(Part):
    """A way in which people ordinarily call the layer. The first is the plainest."""

    arguments: str = ""
    """As written between the brackets, without a function's first tensor."""
    call: str = ""
    """A whole call in place of `arguments`, which then needs `input`."""
    input: list[int] = []
    """By default the layer's."""


class DesignLimit(Part):
    """A rule that the network's designer has to meet. It is shown wherever the rule holds."""

    of: str
    """The parameter that it limits, or another word such as `input`."""
    rule: str
    says: str = ""
    """The limit in a few of PyTorch's words. By default the rule's own bounds, or else its sentence."""
    otherwise: bool = False
    """Shown only where no earlier limit of this parameter holds."""


class Layer(Part):
    names: list[str]
    """Spellings that share these parameters: `nn.ReLU`, `F.relu`, `torch.relu`, `Tensor.relu`."""
    parameters: str = ""
    """As in a Python signature, without a function's first tensor."""
    operand: str = "x"
    """How an ordinary use writes that first tensor."""
    function: Name | None = None
    """The function in lnnkb.calls.builders that writes its constructs."""
    constants: dict[Name, Any] = {}
    same_as: str = ""
    """In place of `function`: an expression of other layers, on `x` and the parameters."""
    marks: dict[str, str] = {}
    """For a name that Linger treats apart, the mark by which the records in exports/ know it."""
    keywords: list[str] | None = None
    """The only keyword arguments that Linger's stand-in for the function takes. By default it takes all."""
    input: list[int | str] = [1, 16, 16, 16]
    """An ordinary input's shape. A parameter's name stands for its value."""
    uses: list[Use] = []
    """By default one without arguments."""
    limits: list[DesignLimit] = []


class Family(Record):
    """PyTorch layers and functions, as `lnnkb query` and `lnnkb.torch` read them."""

    family: Id
    title: str
    layers: list[Layer]
    others: list[Layer] = []
    """Rarer spellings. They are judged like any call, and have no page or row of their own."""
