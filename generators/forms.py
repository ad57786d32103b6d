"""The forms of the pages. Their scripts are in docs/assets/, and show them."""

from collections.abc import Iterable, Mapping
from html import escape

from generators.catalog import Catalog


def choice(name: str, title: str, options: Mapping[str, str] | Iterable[str]) -> str:
    """`options` gives the label of each value, or only the values."""
    labels = options if isinstance(options, Mapping) else {value: value for value in options}
    listed = "".join(f'<option value="{escape(value)}">{escape(label)}</option>' for value, label in labels.items())
    return f'<label>{title}<select name="{name}">{listed}</select></label>'


def chips(catalog: Catalog) -> dict[str, str]:
    return {name: catalog.matrix.platforms[name].title for name in catalog.running}


def _form(command: str, button: str, *fields: str) -> str:
    submit = f'<button class="md-button md-button--primary">{button}</button>'
    return "\n".join((f'<form data-command="{command}" hidden><div class="fields">', *fields, submit, "</div></form>"))


def model_form(catalog: Catalog) -> str:
    say = catalog.say
    parts = {chip.part: chip.part for chip in catalog.matrix.parts.values() if chip.npu}
    drop = say("Drop ONNX models and their weight files on this page, or click to choose them")
    return _form(
        "check",
        say("Check"),
        f'<label class="drop">{drop}<input type="file" name="model" multiple><output name="chosen"></output></label>',
        choice("platform", say("Chip"), {"": say("the model's own"), **chips(catalog), "all": say("all"), **parts}),
        '<span class="sizes"></span>',
        f'<label class="wide">{say("Packer options")}'
        '<input name="options" placeholder="--threshold4 65536" autocomplete="off"></label>',
    )


def layer_form(catalog: Catalog) -> str:
    say = catalog.say
    return _form(
        "query",
        say("Ask"),
        f'<label class="wide">{say("A PyTorch call, or only its name")}'
        '<input name="call" required value="nn.Conv2d(16, 32, 7, padding=3)" spellcheck="false"></label>',
        f"<label>{say('Input shape; several with ;')}"
        '<input name="shapes" value="1,16,32,32" spellcheck="false"></label>',
        choice("platform", say("Chip"), {"": say("all"), **chips(catalog)}),
    )


def log_form(catalog: Catalog) -> str:
    paste = catalog.say("Paste a message of tpacker, the simulator or tvalidator, or a whole log")
    field = f'<label class="whole">{paste}<textarea name="log" required spellcheck="false"></textarea></label>'
    return _form("triage", catalog.say("Explain"), field)
