"""Where a node is in the user's network: the path of its PyTorch module, as far as the file tells."""

import re

from lnnkb.engine.report import Finding
from lnnkb.graph.model import Graph, Node

_PARAMETER = re.compile(r"([\w.]+)\.(?:weight\w*|bias)")
_MOST_STEPS_BACK = 12


def locate(findings: list[Finding], loaded: Graph) -> None:
    """Say of each finding in which module its node is, or else behind which."""
    nodes = {node.root.name: node.root for node in loaded.nodes} if findings else {}
    for finding in findings:
        if node := nodes.get(finding.node or ""):
            finding.module = module_of(node)
            finding.behind = "" if finding.module else module_before(node)


def module_of(node: Node) -> str:
    """From the node's name, or else from that of its weights. Empty if neither tells."""
    stored = (_PARAMETER.fullmatch(tensor.name) for tensor in node.reads() if tensor.constant)
    return scope_in(node.name) or next((match[1] for match in stored if match), "")


def module_before(node: Node) -> str:
    """The nearest module that the node's first input passes through."""
    for _ in range(_MOST_STEPS_BACK):
        if not (earlier := next((tensor.producer for tensor in node.reads() if not tensor.constant), None)):
            break
        if module := module_of(node := earlier):
            return module
    return ""


def scope_in(name: str) -> str:
    """`features.1.conv` for `/features/features.1/conv/Conv`. Linger 3.0.4 appends a second such path, after `_/`."""
    path: list[str] = []
    for part in name.partition("_/")[0].split("/")[1:-1] if name.startswith("/") else ():
        # A container's child repeats the container's name.
        if path and part.startswith(f"{path[-1]}."):
            path.pop()
        path.append(part)
    return ".".join(path)


def short_name(name: str) -> str:
    """A node's name for a list: its module's path if the name holds one."""
    return scope_in(name[name.find("/") :]) or name.partition("_/")[0]
