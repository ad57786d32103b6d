"""The running command's options again, so that a command which it suggests asks under the same ones."""

import click

_NEVER = ("platform", "platforms", "output_format", "verbose")


def given_options(*left_out: str) -> list[str]:
    """`left_out` names parameters; the platform and the form of the output are always among them."""
    context, words = click.get_current_context(), list[str]()
    for option in context.command.params:
        name = str(option.name)
        typed = context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
        if typed and isinstance(option, click.Option) and name not in (*left_out, *_NEVER):
            values = context.params[name] if option.multiple else [context.params[name]]
            flag = max(option.opts, key=len)
            spell = getattr(option.type, "spell", str)
            words += [flag] if option.is_flag else [word for value in values for word in (flag, spell(value))]
    return words
