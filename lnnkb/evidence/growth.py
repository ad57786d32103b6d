"""Finding the largest size at which lnnkb passes a probe, so that the simulator is asked at the edge of each claim."""

from collections.abc import Callable

_HALVINGS = 8


def largest_size(passes: Callable[[int], bool], ceiling: int) -> int | None:
    """From above, since tensors that overflow shared memory pass again once they are large enough to go to PSRAM."""
    size = next(filter(passes, (ceiling >> halving for halving in range(ceiling.bit_length() - 1))), None)
    if size is None or size == ceiling:
        return size
    for step in filter(None, [size >> halving for halving in range(1, _HALVINGS + 1)]):
        size += step * passes(size + step)
    return size
