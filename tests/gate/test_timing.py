import json

from lnnkb.costs.profile import Layer, Profile, Totals
from lnnkb.gate.timing import share_out


def profile_of(**macs):
    layers = [Layer(name, name.title(), count, 0, 0, []) for name, count in macs.items()]
    return Profile("m", "arcs", "1", "supported", Totals(sum(macs.values()), 0, 0, 0, 0), layers, [], [])


def test_a_layer_counts_only_if_all_of_its_pieces_do():
    profile = profile_of(conv=600, dense=300, lost=100, relu=0)
    pieces = [("conv_0", 10), ("conv_1", 20), ("conv_concat", 5), ("dense_0", 7), ("dense_1", None)]
    time = share_out(pieces, profile)
    assert (time.cycles, time.macs_share, time.left_out) == (35, 0.6, ["dense", "lost"])
    assert [layer.cycles for layer in profile.layers] == [35, None, None, None]


def test_a_part_never_reads_as_the_whole():
    assert "99% of the MACs" in share_out([("conv", 10), ("dense", None)], profile_of(conv=9999, dense=1)).detail


def test_no_figure_is_not_zero_cycles():
    assert share_out([("dense", None)], profile_of(dense=5)).cycles is None


def test_the_real_tprofile_gives_the_layers_that_it_can_do(packer, run, data):
    done = run("profile", data.parents[1] / "examples/keyword_spotter.onnx", "--time", "--format", "json")
    profile = json.loads(done.stdout)
    timed = [layer for layer in profile["layers"] if layer["cycles"]]
    assert [layer["op_type"] for layer in timed] == ["QConv2d"] * 3 and "QLinear_8" in profile["time"]["left_out"]
    assert profile["time"]["cycles"] == sum(layer["cycles"] for layer in timed)
    assert profile["time"]["macs_share"] == sum(layer["macs"] for layer in timed) / profile["totals"]["macs"]


def test_without_the_packer_there_is_no_time(no_tools, run, data):
    done = run("profile", data / "layer_conv2d.arcs.onnx", "--time")
    assert done.exit_code == 0 and "lnnkb toolchain install" in done.stdout
