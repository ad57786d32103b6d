"""A hand-off as C, as its page, and for the terminal."""

import re
import shlex
import textwrap
from typing import Any

from click import style
from jinja2 import Environment, PackageLoader, StrictUndefined

from lnnkb.engine.report import FORMAT_VERSION, as_json
from lnnkb.firmware.handoff import Handoff
from lnnkb.firmware.ports import NamedPort
from lnnkb.gate.folder import Files
from lnnkb.render.escape import markdown, plain
from lnnkb.render.profile import text_table
from lnnkb.render.table import Table
from lnnkb.render.text import labelled
from lnnkb.version import __version__

NOT_ON_A_CHIP = "lnnkb has run such code against Thinker's x86 runtime, and not on a chip. Run its self-test first."
# By a Quant's mode: whether a number that lies `rest` above the integer `below` is rounded up.
_ROUNDS_UP = {
    **dict.fromkeys(("", "floor_add"), "rest >= 0.5f"),
    "floor": "",
    "ceil": "rest > 0.0f",
    "round": "rest > 0.5f || (rest >= 0.5f && below % 2 != 0)",
}
_CRC32_POLYNOMIAL = 0xEDB88320


def c_string(text: str) -> str:
    """Octal escapes keep any text from ending the literal, or from forming a trigraph."""
    escaped = re.sub(rb"[^\w .,:+=()\[\]-]", lambda found: b"\\%03o" % found[0][0], text.encode(errors="replace"))
    return f'"{escaped.decode()}"'


def _c_bytes(data: bytes) -> str:
    rows = (data[at : at + 28] for at in range(0, len(data), 28))
    return textwrap.indent("\n".join(f"{','.join(map(str, row))}," for row in rows), "    ")


def _crc_remainder(value: int) -> int:
    for _ in range(4):
        value = value >> 1 ^ _CRC32_POLYNOMIAL * (value & 1)
    return value


def files(handoff: Handoff) -> Files:
    environment = Environment(
        loader=PackageLoader("lnnkb.render"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"c_string": c_string, "c_bytes": _c_bytes, "markdown": markdown, "plain": plain}
    name, ports = handoff.name, handoff.ports
    results = [port for port in ports.outputs if port.state is None] or ports.outputs
    parameters = [f"const {port.c_type} *in_{port.identifier}" for port in ports.given]
    parameters += [f"{port.c_type} *out_{port.identifier}" for port in results]
    values = {
        **vars(handoff),
        **_self_test(handoff),
        **_for_sdk(handoff),
        "NAME": name.upper(),
        "lnnkb_version": __version__,
        "package_bytes": len(handoff.package),
        "package_crc": handoff.package_crc,
        "options": shlex.join(handoff.options),
        "results": results,
        "parameters": ", ".join(parameters),
        "rounds_up": _ROUNDS_UP,
        "crc_remainders": [*map(_crc_remainder, range(16))],
        "port_table": "\n".join(_port_table(handoff).markdown_lines()).strip(),
    }
    templates = {f"{name}.h": "header.h", f"{name}.c": "source.c"}
    templates |= {page: page for page in ("README.md", "README.zh-CN.md")}
    written = {file: environment.get_template(f"{source}.jinja").render(values) for file, source in templates.items()}
    return {f"{name}.pkg": handoff.package, **{file: text.encode(errors="replace") for file, text in written.items()}}


def _self_test(handoff: Handoff) -> dict[str, Any]:
    """The test's data in the order in which the C reads them, and the size of each piece."""
    ports, answers = handoff.ports, handoff.answers
    first, known = answers.inputs[0], answers.outputs[0]
    started = [port for port in ports.states if first[port.packed.name].any()]
    pieces = [first[port.packed.name] for port in started]
    for inputs, outputs in zip(answers.inputs, answers.outputs, strict=True):
        pieces += [inputs[port.packed.name] for port in ports.given]
        pieces += [outputs[port.packed.name] for port in ports.outputs if port.packed.name in known]
    return {
        "test_data": b"".join(piece.tobytes() for piece in pieces),
        "test_starts": [(port, first[port.packed.name].nbytes) for port in started],
        "test_input_bytes": [first[port.packed.name].nbytes if port.state is None else 0 for port in ports.inputs],
        "test_outputs": [
            (known[name].nbytes if name in known else 0, answers.tolerances.get(name, 0))
            for name in (port.packed.name for port in ports.outputs)
        ],
    }


def _for_sdk(handoff: Handoff) -> dict[str, Any]:
    if not (sdk := handoff.sdk):
        return {}
    pools = handoff.pools
    sizes = {"package": len(handoff.package), "share_mem": pools.share_mem_bytes, "psram": pools.psram_bytes}
    return {
        "sdk_settings": {setting: f"0x{sizes[item]:X}" for item, setting in sdk.size_settings.items()},
        "over_sdk_budget": pools.share_mem_bytes > sdk.share_mem_bytes or pools.psram_bytes > sdk.psram_buffer_bytes,
    }


def _sides(handoff: Handoff) -> dict[str, list[NamedPort]]:
    return {"input": handoff.ports.inputs, "output": handoff.ports.outputs}


def _port_table(handoff: Handoff) -> Table:
    rows = [
        (
            role if port.state is None else f"{role}, state {port.state}",
            port.name,
            f"{port.index}: {port.packed.name}",
            port.packed.dtype,
            "x".join(map(str, port.packed.shape)),
            f"{port.packed.scale:.10g}" if port.packed.scale else "",
        )
        for role, ports in _sides(handoff).items()
        for port in ports
    ]
    return Table(("Port", "Name", "In the package", "Type", "Shape", "Scale"), rows)


def _facts(handoff: Handoff) -> list[tuple[str, str]]:
    pools, answers = handoff.pools, handoff.answers
    inputs = "your sample" if handoff.on_users_sample else "random inputs"
    source = "the x86 runtime" if answers.simulated else "lnnkb's reference arithmetic, as no simulator gave any"
    calls = f"{len(answers.inputs)} call{'s' * (len(answers.inputs) > 1)}"
    return [
        ("package", f"{len(handoff.package)} bytes"),
        ("pools", f"{pools.share_mem_bytes} bytes of shared memory and {pools.psram_bytes} of PSRAM"),
        ("test", f"{calls} on {inputs}, with answers from {source}"),
        *(("forced", objection) for objection in handoff.objections),
        *(("chip", finding.message) for finding in handoff.sightings),
        *(("warning", warning) for warning in _beside_the_sdk(handoff)),
        ("note", NOT_ON_A_CHIP),
    ]


def _beside_the_sdk(handoff: Handoff) -> list[str]:
    if not (sdk := handoff.sdk) or sdk.thinker == handoff.release:
        return []
    return [
        f"The {sdk.title} holds Thinker {sdk.thinker}, which this code refuses. For that SDK, pack with its release."
    ]


def _headline(handoff: Handoff) -> str:
    forced = ", though the model is not supported" if handoff.objections else ""
    return f"firmware for {handoff.platform} with Thinker {handoff.release}{forced}"


def text(handoff: Handoff, model: str, folder: str) -> str:
    headline = style(_headline(handoff), fg="yellow" if handoff.objections else "green", bold=True)
    lines = [f"{plain(model)}: {headline}", "", *text_table(_port_table(handoff))]
    lines += [labelled(label, fact) for label, fact in _facts(handoff)]
    return "\n".join([*lines, labelled("written", f"{folder}; its README.md has the steps to the board")])


def as_markdown(handoff: Handoff, model: str) -> str:
    lines = [f"**{markdown(model)}: {markdown(_headline(handoff))}**", "", *_port_table(handoff).markdown_lines()]
    return "\n".join([*lines, *(f"- {label}: {markdown(fact)}" for label, fact in _facts(handoff))])


def to_json(handoff: Handoff) -> dict[str, Any]:
    def described(port: NamedPort) -> dict[str, Any]:
        packed = port.packed
        own = {"name": port.name, "identifier": port.identifier, "index": port.index, "state": port.state}
        return own | {"packed_name": packed.name, "dtype": packed.dtype, "shape": packed.shape, "scale": packed.scale}

    return {
        "format_version": FORMAT_VERSION,
        **{"name": handoff.name, "platform": handoff.platform, "toolchain": handoff.release},
        **{"package_bytes": len(handoff.package), **as_json(handoff.pools)},
        **{f"{role}s": [*map(described, ports)] for role, ports in _sides(handoff).items()},
        "self_test": {"calls": len(handoff.answers.inputs), "simulated": handoff.answers.simulated},
        "objections": list(handoff.objections),
        "sightings": as_json(list(handoff.sightings)),
    }


def refusal(model: str, verdict: str, reasons: list[str], *, packs: bool) -> str:
    headline = "blocked" if verdict == "blocked" else "not known to be supported"
    step = "`lnnkb fix` repairs what it can, and `lnnkb gate` with the same options gives the full report."
    lines = [f"{plain(model)}: {style(f'{headline}, so no firmware was written', fg='red', bold=True)}"]
    lines += [labelled("because", reason) for reason in reasons]
    return "\n".join([*lines, labelled("next", step + " --force writes the files all the same." * packs)])
