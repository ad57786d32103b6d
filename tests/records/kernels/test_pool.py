from lnnkb.records.kernels.pool import average_workspace, narrow_average_scratch, wide_average_scratch, window_span


def test_a_window_along_one_whole_side_neither_slides_nor_is_global():
    span = window_span(shape=(1, 8, 5, 20), kernel=(7, 2), pads=(1, 0, 1, 0))
    assert span == (True, False, False, False)


def test_a_global_pool_that_shifts_writes_more_than_is_reserved():
    reserved = average_workspace(sums=20, ones=16, divides=False)
    assert (reserved, wide_average_scratch(means=20, ones=16, divides=False).scratch_bytes) == (80, 96)


def test_the_narrow_kernel_puts_its_sums_behind_a_gap():
    assert narrow_average_scratch(means=16, ones=49, divides=True, in_groups=False, given=128) == (848, 784)
