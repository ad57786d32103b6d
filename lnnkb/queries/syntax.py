"""Reading a PyTorch call as Python's syntax tree. Nothing of it is ever run."""

import ast
import re
import unicodedata
import warnings
from collections.abc import Sequence

from lnnkb.calls.call import Dims
from lnnkb.calls.expressions import Module, Reader
from lnnkb.calls.network import Network
from lnnkb.engine.target import Target
from lnnkb.errors import UsageError
from lnnkb.graph.constants import check_dims
from lnnkb.graph.model import Tensor

LONGEST_CALL = 2000
_MOST_LAYERS = 200
_ASSIGNMENT = re.compile(r"^[\w.]+\s*=(?!=)\s*")
_QUOTES = str.maketrans("‘’“”−", "''\"\"-")


def is_call(question: str) -> bool:
    """Whether the text is more than a name."""
    return bool(re.search(r"[(\[+*/@]|\s-\s", unicodedata.normalize("NFKC", question)))


def parse_call(text: str) -> ast.expr:
    """Also as pasted from a module: with `self.conv = ` before it, or with a comment or a comma behind."""
    if len(text) > LONGEST_CALL:
        raise UsageError(f"a call may have {LONGEST_CALL} characters at most")
    source = _ASSIGNMENT.sub("", unicodedata.normalize("NFKC", text).translate(_QUOTES).strip())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            tree = ast.parse(source, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        reason = getattr(error, "msg", "it is nested too deeply")
        raise UsageError(f"{text!r} is not a call such as 'nn.Conv2d(16, 32, 3)': {reason}") from None
    return tree.elts[0] if isinstance(tree, ast.Tuple) and len(tree.elts) == 1 else tree


class Question(Reader):
    """The calls in a user's text. A name in it is an input."""

    network: Network

    def __init__(self, text: str, shapes: Sequence[Dims], target: Target) -> None:
        """Inputs take the shapes in the order in which the text names them, and the last shape repeats.

        Without any, the input gets the shape that the first layer's record calls ordinary.
        """
        super().__init__(Network(target), {})
        self.shapes, self.inputs = list(shapes), dict[str, Tensor]()
        result = self.value(parse_call(text))
        if isinstance(result, Module):
            result = self.through(result, self.named("x"))
        self.outputs: tuple[Tensor, ...] = result if isinstance(result, tuple) else (result,)
        if not (self.network.calls and self.outputs and all(isinstance(output, Tensor) for output in self.outputs)):
            raise UsageError(f"{text!r} applies no layer to a tensor; write a call such as 'nn.Conv2d(16, 32, 3)'")
        if len(self.shapes) > len(self.inputs):
            raise UsageError(f"--input is given {len(self.shapes)} times, and the call reads {', '.join(self.inputs)}")

    def named(self, name: str) -> Tensor:
        return self.inputs.setdefault(name, Tensor(name, "float32"))

    def shaped(self, tensor: Tensor, ordinary: Dims = ()) -> Tensor:
        """An input gets its shape when a layer first reads it, since a name may also stand for weights."""
        if len(self.network.calls) > _MOST_LAYERS:
            raise UsageError(f"a call may hold {_MOST_LAYERS} layers at most; export the network, and check that")
        if tensor.shape is None and not tensor.producer:
            if not (self.shapes or ordinary):
                raise UsageError(f"the call reads the shape of {tensor.name}; give it with --input, as in 1,16,32,32")
            self.shapes = self.shapes or [ordinary]
            position = list(self.inputs).index(tensor.name)
            tensor.shape = tensor.true_shape = self.shapes[min(position, len(self.shapes) - 1)]
            check_dims(tensor.name, tensor.shape)
        return tensor
