"""Which PyTorch module a float node came from, as far as its exporter tells."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from lnnkb.graph.model import Node


@dataclass(frozen=True, slots=True)
class Place:
    path: tuple[str, ...] | None = None
    """The modules around the node, outermost first. None if the exporter does not say."""
    module_class: str = ""
    """The innermost one's qualified class name; only the dynamo exporter gives it."""
    call: str = ""
    """The ATen function, such as `bmm`; likewise."""

    @property
    def torch_class(self) -> str:
        """The class's own name, if it is one of PyTorch's."""
        return self.module_class.rpartition(".")[2] if self.module_class.startswith("torch.nn.") else ""


def place_of(node: Node) -> Place:
    root = node.root
    if root.namespace:
        *modules, (_, _, call) = (part.partition(": ") for part in root.namespace.split("/"))
        path = tuple(name for name, _, _ in modules[1:])
        return Place(path, modules[-1][2] if modules else "", call.removeprefix("aten.").partition(".")[0])
    return Place(tuple(root.name.split("/")[1:-1])) if root.name.startswith("/") else Place()


class Modules:
    def __init__(self, nodes: Iterable[Node]) -> None:
        self.places = {node: place_of(node) for node in nodes}
        self._sizes = Counter(place.path for place in self.places.values())
        self._parents = {path[:depth] for path in self._sizes if path for depth in range(len(path))}

    def __getitem__(self, node: Node) -> Place:
        return self.places.get(node) or place_of(node)

    def together(self, one: Node, other: Node) -> bool:
        """Whether two nodes may come from one module."""
        paths = {self[one].path, self[other].path}
        return len(paths) == 1 or None in paths

    def spelling_marks(self, members: list[Node]) -> frozenset[str]:
        """Linger replaces modules, so it matters whether the nodes of a construct make up one of their own."""
        place = next((self[node] for node in members if self[node].path is not None), None)
        if place is None:
            return frozenset({"guessed"})
        own = sum(self[node].path == place.path for node in members)
        alone = place.path not in self._parents and self._sizes[place.path] == own
        if place.call:
            return frozenset(() if alone and place.torch_class else {"function"})
        return frozenset({"guessed"} if alone else {"guessed", "function"})
