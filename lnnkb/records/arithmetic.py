"""Rounding and dividing whole numbers, for expressions and kernels alike."""


def align(value: int, step: int) -> int:
    """Round up to a multiple of `step`."""
    return (value + step - 1) // step * step


def align_down(value: int, step: int) -> int:
    """Round down to a multiple of `step`."""
    return value // step * step


def ceil_div(value: int, divisor: int) -> int:
    """Divide and round up."""
    return (value + divisor - 1) // divisor


def band_rows(rows_in: int, rows_out: int, stride: int, kernel: int, row_bytes: int, limit: int) -> int:
    """Input rows per band when the output is cut into the fewest equal bands whose input fits `limit`."""
    return equal_cut(rows_in, rows_out, stride, kernel, row_bytes, limit)[1]


def equal_cut(rows_in: int, rows_out: int, stride: int, kernel: int, row_bytes: int, limit: int) -> tuple[int, int]:
    """The number of those bands and their input rows. Where none fit, the packer stops at one band too many."""
    if rows_in * row_bytes <= limit:
        return 1, rows_in
    most = min(rows_in, rows_out)
    for bands in range(2, min(most, 1 << 16) + 1):
        rows = rows_out * stride // bands + kernel - stride
        if rows_out % bands == 0 and rows * row_bytes <= limit:
            return bands, rows
    return most + 1, rows_out * stride // (most + 1) + kernel - stride


def largest_divisor(total: int, most: int) -> int:
    """The largest divisor of `total` that is at most `most`, or 0."""
    return next((size for size in range(min(total, most, 1 << 16), 0, -1) if total % size == 0), 0)
