"""A time that the user has measured on a chip."""

from lnnkb.units import parse_time

_SELF_TEST = "lnnkb-self-test/"


def parse_measured(text: str) -> float:
    """In seconds, from a time with its unit or from the line of the self-test. Raises ValueError."""
    if _SELF_TEST not in text:
        return parse_time(text)
    said = {key: value for key, _, value in (word.partition("=") for word in text.split())}
    if said.get("bits") != "32":
        raise ValueError("this line of the self-test is from a computer, and not from a chip")
    if said.get("result") != "pass":
        raise ValueError("this self-test did not pass")
    if "us" not in said:
        raise ValueError("this line has no time, because the self-test was given no clock")
    return parse_time(f"{said['us']}us")
