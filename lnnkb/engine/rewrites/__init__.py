"""What the packer does to a graph before it judges it. Triggers and limits are in matrix/rewrites/."""

from collections.abc import Callable

from lnnkb.engine.rewrites import boundaries, divide, layout, placement, rows, simplify, stream
from lnnkb.engine.rewrites.edit import Edit

REWRITES: dict[str, Callable[[Edit], None]] = {
    function.__name__: function
    for function in (
        stream.pad_for_streaming,
        stream.carry_padding_as_state,
        stream.carry_overlap_as_state,
        simplify.fuse_activation,
        boundaries.remove_input_quants,
        boundaries.remove_output_dequants,
        simplify.remove_nodes,
        simplify.remove_nodes_at_any_input,
        simplify.transpose_to_reshape,
        simplify.merge_reshapes,
        divide.divide_groups,
        layout.pad_ahead,
        layout.swap_height_and_width,
        layout.search_layouts,
        rows.split_rows,
        divide.split_outputs,
        simplify.merge_concatenations,
        placement.place_tensors,
    )
}
