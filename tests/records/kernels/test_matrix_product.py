import pytest

from lnnkb.records.kernels.matrix_product import linear_pieces, linear_row_pieces, rows_per_product, transposed_staging


@pytest.mark.parametrize(("aligned", "size"), [(True, 104), (False, 100)])
def test_outputs_are_shared_out_over_the_fewest_pieces(aligned, size):
    assert linear_pieces(outputs=200, row_bytes=512, limit=65536, step=8, aligned=aligned) == (128, 2, size)


def test_a_row_of_weights_that_never_fits_is_left_whole():
    assert linear_pieces(outputs=8, row_bytes=8200, limit=65536, step=8, aligned=True) == (0, 1, 8)


@pytest.mark.parametrize(("rows", "features", "count"), [(128, 512, 1), (129, 512, 2), (1025, 512, 9), (260, 250, 2)])
def test_padding_alone_can_split_the_rows(rows, features, count):
    assert linear_row_pieces(rows=rows, features=features, limit=65536, row_step=4, feature_step=8) == count


def test_a_long_input_is_multiplied_in_equal_parts():
    assert rows_per_product(rows=300, row_bytes=256, limit=65536, step=4) == 150


@pytest.mark.parametrize(
    ("in_parts", "output_shared", "size"),
    [(False, True, 100), (True, True, 400), (False, False, 400), (True, False, 600)],
)
def test_a_result_needs_room_unless_it_is_transposed_in_place(in_parts, output_shared, size):
    assert transposed_staging(source=100, result=300, in_parts=in_parts, output_shared=output_shared) == size
