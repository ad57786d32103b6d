import pytest

from lnnkb.graph.model import Dynamic
from lnnkb.records.kernels.convolution import (
    equal_staging,
    moved_padding,
    output_pieces,
    padded_weights,
    sequence_pieces,
    spread_cut,
)
from lnnkb.records.kernels.windows import equal_bands, full_bands, input_rows

STEPS = {"in_step": 8, "out_step": 2, "depthwise_steps": (8, 2), "limit": 8192}


def test_dense_weights_are_padded_in_each_pass():
    weights = padded_weights(shape=(70, 61), kernel=(3, 3), depthwise=False, **STEPS)
    assert (weights.filter_bytes, weights.passes, weights.arranged_bytes) == (576, 5, 70 * 576)
    assert padded_weights(shape=(71, 61), kernel=(3, 3), depthwise=False, **STEPS).arranged_bytes == 72 * 576


def test_depthwise_weights_pad_channels_and_height():
    assert padded_weights(shape=(19, 1), kernel=(3, 5), depthwise=True, **STEPS).arranged_bytes == 24 * 4 * 5


def test_a_filter_above_the_limit_still_has_a_size():
    assert padded_weights(shape=(4, 1024), kernel=(3, 3), depthwise=False, **STEPS).filter_bytes == 9216


@pytest.mark.parametrize(
    ("changes", "count", "size"),
    [
        ({}, 1, 72),
        ({"weight_limit": 72 * 576 - 1}, 2, 70),
        ({"output_limit": 30 * 256}, 3, 30),
        ({"output_limit": 30 * 256, "step_rows": 10}, 2, 68),
        ({"output_limit": 511}, 1, 0),
        ({"output_limit": 30 * 256, "splits": False}, 1, 30),
    ],
)
def test_output_pieces(changes, count, size):
    layer = {"rows_in": 16, "out": (1, 72, 16, 16), "kernel_rows": 3, "stride": 1, "top_pad": 1, "filter_bytes": 576}
    limits = {"step_rows": 16, "out_step": 2, "weight_limit": 72 * 576, "output_limit": 72 * 256}
    split = output_pieces(**layer, **limits | changes)
    assert (split.pieces, split.piece_size) == (count, size)


def test_a_sequence_counted_with_a_looser_limit_has_larger_pieces():
    layer = {"out": (1, 96, 8), "filter_bytes": 1024, "out_step": 4, "output_limit": 65536, "splits": True}
    assert sequence_pieces(**layer, weight_limit=32768, counted_limit=32768)[-2:] == (3, 32)
    assert sequence_pieces(**layer, weight_limit=32768, counted_limit=65536)[-2:] == (2, 48)


def test_staging_in_two_bands():
    maps = {"shape": (1, 8, 36, 256), "out": (1, 8, 36, 256), "item_bytes": 1}
    staging = equal_staging(**maps, kernel_rows=3, stride=1, row_bytes=2048, limit=65536)
    assert (staging.band_input, staging.band_output) == (20 * 2048, 18 * 2048)


def test_only_the_short_axis_loses_its_padding():
    padding = moved_padding(sides=(2, 9), kernel=(3, 3), pads=(1, 2, 0, 2))
    assert padding == (True, False, True, (0, 0, 1, 0, 0, 0, 0, 0), (0, 2, 0, 2))
    assert not moved_padding(sides=(1, 9), kernel=(3, 3), pads=(1, 2, 0, 2)).moves_padding


@pytest.mark.parametrize(("rows", "equal", "full"), [(32, (False, 16), (False, 2)), (37, (True, 1), (True, 7))])
def test_bands_of_rows(rows, equal, full):
    window = {"rows_in": rows, "rows_out": rows, "reach": 3, "stride": 1, "step_rows": 32}
    assert equal_bands(**window)[1:3] == equal
    assert full_bands(**window)[1::2] == full


@pytest.mark.parametrize(("rows", "cut"), [(16, 16), (18, 9), (19, 1)])
def test_a_transposed_map_is_cut_by_its_output(rows, cut):
    window = {"kernel_rows": 2, "stride": 2, "pads": (0, 0, 0, 0), "extra_rows": 0}
    assert spread_cut(rows_in=rows, out=(1, 16, 2 * rows, 128), **window, step_rows=64, limit=65536).cut_rows == cut


def test_a_dynamic_size_stays_dynamic():
    shape = (1, 3, Dynamic(64, least=8), 10)
    rows = input_rows(shape=shape, kernel=(3, 3), strides=(1, 2), channel_step=8, width_step=4, limit=16384)
    assert (rows.row_bytes, rows.input_bytes, rows.input_bytes.least) == (128, 8192, 1024)


def test_a_dynamic_layer_is_split_as_at_its_largest():
    rows = Dynamic(128, elsewhere=10**6)
    window = {"rows_in": rows, "kernel_rows": 1, "stride": 1, "top_pad": 0, "step_rows": 128}
    limits = {"filter_bytes": 8, "out_step": 2, "weight_limit": 32768, "output_limit": 65536}
    assert output_pieces(out=(1, 12, rows, 64), **window, **limits).pieces == 2
    assert sequence_pieces(out=(1, 600, rows), **limits, counted_limit=32768, splits=True).pieces == 2
