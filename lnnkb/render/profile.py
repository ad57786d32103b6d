"""A model's costs, for the terminal and as Markdown."""

from collections.abc import Iterator, Sequence

from click import style

from lnnkb.costs.profile import Layer, PackagePort, Profile
from lnnkb.render.escape import markdown, plain
from lnnkb.render.summary import memory_lines
from lnnkb.render.table import Table, number
from lnnkb.render.text import labelled

SCALE_RULE = "Multiply a real input by its scale, then round and saturate it. Divide an output by its scale."
_TIME_HEADINGS = ("Cycles", "ms from PSRAM", "ms from flash")


def _shape(sizes: Sequence[int] | None) -> str:
    return "?" if sizes is None else "×".join(map(str, sizes)) or "scalar"


def layer_table(profile: Profile, *, timed: bool = True) -> Table:
    total, timed = profile.totals.macs, timed and bool(profile.time and profile.time.cycles is not None)
    left_out = set(profile.time.left_out if profile.time else ())

    def row(layer: Layer) -> list[str]:
        share = f"{layer.macs / total:.0%}" if total and layer.macs else ""
        times = [number(layer.cycles), f"{layer.psram_ms:.3f}", f"{layer.flash_ms:.3f}"] if layer.cycles else [""] * 3
        return [
            *(layer.name, layer.op_type, "" if layer.macs == 0 else number(layer.macs), share),
            *("" if layer.parameter_bytes == 0 else number(layer.parameter_bytes), layer.parameters_in or ""),
            *(_shape(layer.output_shape), number(layer.output_bytes), layer.output_in or ""),
            *(["?"] * 3 if layer.name in left_out else times) * timed,
        ]

    headings = ["Layer", "Operator", "MACs", "Share", "Parameter bytes", "Kept in", "Output", "Bytes", "Placed in"]
    numeric = ("MACs", "Share", "Parameter bytes", "Bytes", *_TIME_HEADINGS)
    return Table([*headings, *_TIME_HEADINGS * timed], [row(layer) for layer in profile.layers], numeric)


def port_table(inputs: Sequence[PackagePort], outputs: Sequence[PackagePort]) -> Table:
    rows = [
        (f"{role} {index}", port.name, port.dtype or "?", _shape(port.shape), _scale(port), number(port.bytes))
        for role, ports in (("input", inputs), ("output", outputs))
        for index, port in enumerate(ports)
    ]
    return Table(("Port", "Name", "Type", "Shape", "Scale", "Bytes"), rows, ("Scale", "Bytes"))


def _scale(port: PackagePort) -> str:
    return "-" if port.scale is None else str(port.scale)


def total_lines(profile: Profile) -> Iterator[tuple[str, str]]:
    """Each with its label."""
    totals, peak = profile.totals, profile.peak
    yield "MACs", number(totals.macs)
    packed = f"; {number(totals.packed_parameter_bytes)} as packed" if totals.packed_parameter_bytes else ""
    yield "weights", f"{number(totals.parameter_bytes)} bytes{packed}"
    for name, use in memory_lines(profile.memory) if profile.memory else ():
        yield "memory", f"{name} {use}"
    if peak:
        buffers = ", ".join(f"{buffer.name!r} ({buffer.bytes})" for buffer in peak.buffers[:3])
        yield "peak", f"{peak.bytes} bytes of shared memory are in use at {peak.layer}; the largest are {buffers}"
    if profile.time:
        yield "time", profile.time.detail


def _headline(profile: Profile) -> str:
    return f"{profile.verdict} on {profile.platform} with Thinker {profile.toolchain}"


def _has_scales(profile: Profile) -> bool:
    return any(port.scale for port in (*profile.inputs, *profile.outputs))


def text_table(table: Table) -> list[str]:
    heading, *rows = table.text_lines()
    return [style(heading, bold=True), *rows, ""]


def as_text(profile: Profile, *, timed: bool = False) -> str:
    lines = [*text_table(layer_table(profile, timed=timed)), *text_table(port_table(profile.inputs, profile.outputs))]
    lines.append(f"{plain(profile.model)}: {style(_headline(profile), bold=True)}")
    lines += [labelled(label, line) for label, line in total_lines(profile)]
    lines += [labelled("note", note) for note in [SCALE_RULE] * _has_scales(profile) + profile.notes]
    return "\n".join(lines)


def as_markdown(profile: Profile, *, timed: bool = False) -> str:
    lines = [f"## {markdown(profile.model)}", "", f"**{markdown(_headline(profile))}**", ""]
    lines += [f"- {label}: {markdown(line)}" for label, line in total_lines(profile)]
    lines += ["", *port_table(profile.inputs, profile.outputs).markdown_lines()]
    lines += layer_table(profile, timed=timed).markdown_lines()
    return "\n".join(lines + [f"- {markdown(note)}" for note in [SCALE_RULE] * _has_scales(profile) + profile.notes])
