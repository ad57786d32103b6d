import pytest

from lnnkb.engine.target import Target
from lnnkb.repair.limits import allowed_values
from lnnkb.repair.site import Declined


@pytest.mark.parametrize(
    ("platform", "release", "attribute", "allowed"),
    [
        ("arcs", "3.0.4", "kernel_shape", [1, 2, 3, 4, 5]),
        ("arcs", "3.1.0", "kernel_shape", list(range(1, 13))),
        ("venus", "3.1.0", "kernel_shape", [1, 2, 3, 4, 5]),
        ("venusa", "3.0.4", "strides", [1, 2, 4]),
        ("venus", "3.0.4", "dilations", [1]),
    ],
)
def test_limits_are_those_of_the_platform_and_release(matrix, platform, release, attribute, allowed):
    assert allowed_values(Target(matrix, platform, release), "Conv2dInt", attribute) == allowed


def test_a_repair_declines_where_no_limit_is_stated(matrix):
    with pytest.raises(Declined, match="no limit on group"):
        allowed_values(Target(matrix, "arcs", "3.0.4"), "Conv2dInt", "group")
