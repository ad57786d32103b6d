"""Small PyTorch modules, drawn from idioms as people write them. Their text is run as Python, so take only your own."""

import random
import re

import torch
from torch import nn
from torch.nn.utils import prune

SHAPE = (8, 8, 8)
UNCLAMPED = {"clamp_info": {"clamp_activation_value": None, "clamp_factor_value": None}}
CONV = "nn.Conv2d(8, 8, <1|3, padding=1|3, padding=1, bias=False>)"
NORM = "nn.BatchNorm2d(8)"
RELU = "nn.ReLU(<|inplace=True>)"
ACTIVATION = "<nn.ReLU()|nn.ReLU(True)|nn.ReLU6()|nn.ReLU6(True)|nn.Sigmoid()|nn.SiLU()|nn.PReLU(8)|nn.Identity()>"
# Each has its layers by letter and its statements, which take `y` and give a `y` of the same shape. `$a` is the layer
# `a`, and <one|other> is drawn. Under the key "" stands a statement of the constructor.
IDIOMS = [
    ({"a": CONV, "n": NORM, "r": ACTIVATION}, "y = $r($n($a(y)))"),
    ({"a": CONV, "n": NORM, "r": RELU}, "y = $n($r($a(y)))"),
    ({"a": CONV, "n": NORM, "r": RELU}, "y = <y + |>$a($r($n(y)))"),
    ({"a": f"nn.Sequential({CONV}, {NORM}, {ACTIVATION}, nn.Dropout<|2d>(0.1))"}, "y = <y + $a(y)|$a(y) + y|$a(y)>"),
    ({"a": CONV, "r": RELU}, "z = $a(y); z <+=|*=|-=> y; y = <$r(z)|F.relu(z)|z.relu_()>"),
    ({"a": CONV}, "z = $a(y); z.<add_(y)|mul_(y)|relu_()|sigmoid_()|mul_(0.5)|add_(1)|clamp_(0, 2)|sub_(y)>; y = z"),
    ({"a": CONV, "r": RELU}, "z = $a(y); <$r(z)|F.relu(z, inplace=True)|torch.relu_(z)|z = $r(z)>; y = z"),
    ({"a": CONV}, "z = y; y <+=|*=> $a(y); y = y + z"),
    ({"a": CONV, "r": ACTIVATION}, "y = <$a($r(y)) + y|y + $a($r(y))|$a($r(y))>"),
    (
        {"a": CONV, "b": "nn.Conv2d(16, 8, 1)", "r": RELU},
        "z = $a(y); y = $b(torch.<cat|concat>([z, $r(<z|y>)], <|dim=>1))",
    ),
    ({"a": CONV, "r": RELU}, "y = $r($a(y) * <0.5|2|y.sigmoid()> + y)"),
    ({"a": CONV, "n": NORM}, "z = $a(y); y = $n(z) + <z|y>"),
    ({"a": CONV, "n": "nn.BatchNorm2d(8, <eps=0.1|affine=False|momentum=0.01>)"}, "y = $n($a(y)<|.relu()>)"),
    (
        {"a": "nn.ConvTranspose2d(8, 8, <3, 1, 1|1|3, 1, 2, dilation=2|3, 1, 1, groups=8>)", "n": NORM},
        "y = <$n|>($a(y))",
    ),
    ({"a": "nn.ConvTranspose2d(8, 8, 3, 1, 2, dilation=2, groups=8)", "n": NORM}, "y = $n($a(y))"),
    ({"a": "nn.ConvTranspose2d(8, 8, <2, 2|4, 2, 1>)", "n": NORM, "p": "nn.MaxPool2d(2)"}, "y = <$n|>($a($p(y)))"),
    ({"a": "nn.ConvTranspose2d(8, 8, <3, 3|5, 3, 1>)", "n": NORM}, "y = <$n|>($a(y[..., :3, :3]))[..., :8, :8]"),
    ({"a": "nn.ConvTranspose2d(8, 8, 3, 2, 1)", "p": "nn.MaxPool2d(2)"}, "y = $a($p(y), <|output_size=>[8, 8])"),
    ({"a": CONV, "r": RELU}, "y = $a(<$r|torch.relu>($a(y)))"),
    ({"a": CONV, "m": NORM, "n": NORM}, "y = <$m|$n|>($a($n($a(y)).relu()))"),
    ({"a": CONV, "b": CONV, "n": NORM}, "y = $n($b($n($a(y)).relu()))"),
    ({"a": "nn.Conv2d(8, 8, 1)", "b": "nn.Conv2d(8, 8, 1)", "": "$b.weight = $a.weight"}, "y = $b($a(y).relu())"),
    ({"a": CONV, "r": RELU, "s": "nn.Sequential($a, $r)"}, "y = $s(y)"),
    ({"a": CONV, "b": CONV, "r": ACTIVATION}, "y = $r($b($r($a(y))))"),
    ({"a": CONV, "": "$a.register_forward_hook(lambda _, x, y: <torch.relu(y)|y * 0.5|y + x[0]|None>)"}, "y = $a(y)"),
    ({"a": CONV, "": "$a.register_forward_pre_hook(lambda _, x: <torch.relu(x[0])|x[0] * -1|None>)"}, "y = $a(y)"),
    (
        {"r": "<nn.ReLU()|nn.MaxPool2d(1)|nn.Identity()>", "": "$r.register_forward_hook(lambda _, x, y: y * -1)"},
        "y = $r(y)",
    ),
    (
        {"a": f"nn.utils.<weight_norm|spectral_norm|parametrizations.spectral_norm>({CONV})", "n": NORM},
        "y = <$n|>($a(y))",
    ),
    ({"a": CONV, "": "prune.l1_unstructured($a, 'weight', 0.3)"}, "y = $a(y)"),
    ({"a": CONV}, "y = $a(y.<to(y.device)|to(torch.float32)|float()|type_as(y)|contiguous()|clone()|cpu()>)"),
    ({"a": f"<{CONV.replace('<1|3, padding=1|3, padding=1, bias=False>', '1')}|{NORM}|nn.ReLU()>"}, "y = $a(input=y)"),
    ({"a": CONV}, "y = $a(y); <y[:, :4] = torch.sigmoid(y[:, :4])|y[:, :, 0] = 0|y[:, 4:] += 1|y[..., 2:].mul_(0.5)>"),
    ({"a": CONV}, "z = torch.zeros_like(y); z[:, :, 1:] = y[:, :, :-1]; y = $a(z)"),
    ({"a": "nn.Linear(8, 8)"}, "y = y * $a(y.mean((2, 3))).sigmoid().<view(-1, 8, 1, 1)|unsqueeze(2).unsqueeze(3)>"),
    ({"a": "nn.Conv2d(8, 8, 1)", "p": "nn.AdaptiveAvgPool2d(1)", "s": "nn.Sigmoid()"}, "y = y * $s($a($p(y)))"),
    (
        {"a": "nn.Conv2d(4, 4, 1)"},
        "u, v = <y.chunk(2, 1)|torch.chunk(y, 2, 1)|y.split(4, 1)>; y = torch.cat([$a(u), v], 1)",
    ),
    (
        {"a": "nn.Conv2d(8, 8, 3)"},
        "y = $a(F.pad(y, <(1, 1, 1, 1)|(2, 0, 2, 0)><|, 'constant'|, 'reflect'|, 'constant', 0.5>))",
    ),
    (
        {"a": "nn.Conv2d(8, 8, 3, padding=<'same'|1, padding_mode='replicate'|2, dilation=2|1, groups=8>)", "n": NORM},
        "y = <$n|>($a(y))",
    ),
    (
        {"a": "nn.Conv1d(8, 8, 3, padding=1)", "n": "nn.BatchNorm1d(8)", "r": RELU},
        "y = $r($n($a(y.flatten(2)))).view(y.shape)",
    ),
    ({"a": "nn.Linear(8, 8)", "r": RELU}, "z = $a(y.reshape(len(y), 64, 8)); y = ($r(z)< + z|>).reshape(-1, 8, 8, 8)"),
    (
        {"p": "nn.<Max|Avg>Pool2d(2)", "u": "nn.Upsample(scale_factor=2)"},
        "y = y + <$u($p(y))|F.interpolate($p(y), (8, 8))>",
    ),
    ({"a": CONV}, "y = $a(<y.transpose(2, 3)|y.permute(0, 1, 3, 2)|y.flip(3)|y.roll(1, 2)|y.swapaxes(2, 3)>)"),
    ({"a": CONV}, "y = <y - $a(y)|$a(y) / 2|1 - $a(y)|torch.add(y, $a(y), alpha=2)|torch.multiply(y, $a(y))|-$a(y)>"),
    ({"a": CONV}, "y = F.dropout($a(y), 0.1, <self.training|training=self.training>)"),
    ({"a": CONV, "g": "nn.Parameter(torch.rand(1, 8, 1, 1) + 0.5)"}, "y = <$a(y) * $g|$g * $a(y)|$a(y) + $g>"),
    ({"w": "nn.Parameter(torch.randn(8, 8, 1, 1) / 3)"}, "y = F.<conv2d|conv_transpose2d>(y, $w)"),
    ({"a": CONV}, "y = $a(y); z = <y.flatten(2)|y.transpose(1, 3)|y[:, 2:6]|y[:, 3]>; z.<relu_()|mul_(2)|add_(1)>"),
    ({"a": CONV, "r": RELU}, "y = $a(y); z = <y.transpose(2, 3)|y.view(-1, 8, 8, 8)|y.contiguous()>; y = $r(y) + z"),
    ({"a": CONV, "d": "<nn.Dropout(0.1)|nn.Identity()>", "r": RELU}, "z = $a(y); y = $r($d(z)) + z"),
    (
        {"a": CONV, "b": CONV},
        "y = $a(y); z = y.clone(); z<[:, :4] *= 2|.copy_($b(y))| += $b(y)|[:, 0] = y[:, 1]>; y = y + z",
    ),
    (
        {"a": CONV, "b": CONV, "k": "{}", "": "$a.register_forward_hook(lambda _, x, y: $k.update(seen=y))"},
        "y = $b($a(y).relu())< + $k['seen']|>",
    ),
    ({"a": CONV, "n": NORM}, "y = <$a.forward(y)|$n.forward($a(y))|F.conv2d(y, $a.weight, padding=$a.padding)>"),
    ({"a": CONV, "n": NORM, "r": RELU, "l": "nn.ModuleList([$a, $n, $r])"}, "for layer in $l<|[:2]>: y = layer(y)"),
    ({"s": f"nn.Sequential({CONV}, {NORM}, {RELU}, {CONV})"}, "z = $s[:<1|2|3>](y); y = $s[3](z.relu()) + z"),
    ({"r": ACTIVATION, "s": f"nn.Sequential({CONV}, $r, {CONV}, $r)"}, "y = $s(y)"),
    ({"a": CONV, "p": "nn.AvgPool2d(<1|3, 1, 1>)"}, "y = $p($a($p(y)) * <1|8>)"),
    ({"a": CONV}, "for _ in range(<2|3>): y = <y + $a(y)|$a(y).relu()|$a(y * 3)>"),
    ({"a": CONV}, "y = $a(y * 0.25) + $a(y * 0.5) + $a(y * <8|16>) * 0.125"),
    (
        {"a": CONV},
        "y = <torch.sigmoid(input=$a(y))|torch.relu(input=$a(y))|y.add(other=$a(y))|torch.mul(input=y, other=$a(y))>",
    ),
    (
        {"a": CONV},
        "y = <$a(y).tanh()|F.softmax($a(y), dim=<1|3|-1>)|F.hardswish($a(y))|F.leaky_relu($a(y), 0.1<|, True>)>",
    ),
    ({"a": CONV}, "y = <$a(y).clamp(min=0)|$a(y).abs()|$a(y).square()|torch.maximum(y, $a(y))|F.gelu($a(y))>"),
    (
        {"a": CONV, "r": "<nn.LeakyReLU(0.1)|nn.Hardswish()|nn.PReLU()|nn.ELU()>", "p": "nn.MaxPool2d(3, 1, 1)"},
        "y = $p($r($a(y)))",
    ),
    ({"a": "nn.Conv2d(8, 16, 1)", "g": "nn.GLU(1)"}, "y = <$g($a(y))|F.glu($a(y), 1)>"),
    ({"a": CONV}, "y = $a(y); y = y <*|+> y.<mean|sum|var|std>(<2|3|(2, 3)>, keepdim=True).<expand_as(y)|sigmoid()>"),
    (
        {"a": "nn.Conv2d(24, 8, 1)"},
        "y = $a(F.unfold(y, <(1, 3), padding=(0, 1)|(3, 1), 1, (1, 0)>).view(-1, 24, 8, 8))",
    ),
    (
        {"a": "nn.Conv2d(4, 8, 1)", "p": "nn.MaxPool3d(<1|(1, 3, 3)>, (2, 1, 1))"},
        "y = $a($p(y)); y = F.interpolate(y, (8, 8))",
    ),
    (
        {"a": "nn.Conv2d(16, 8, 1)", "b": CONV},
        "y = $a(<torch.stack([y, $b(y)], <1|2>).flatten(1, 2)|y.repeat(1, 2, 1, 1)>)",
    ),
    ({"a": "nn.Linear(8, 8)", "n": "nn.LayerNorm(8<|, eps=0.1|, elementwise_affine=False>)"}, "y = y + $a($n(y))"),
    ({"a": "nn.Linear(8, 8)", "n": "nn.BatchNorm1d(8)", "r": RELU}, "y = $r($n($a(y.reshape(-1, 8)))).view_as(y)"),
    ({"a": "nn.ConvTranspose1d(8, 8, 3, 1, 1)", "n": "nn.BatchNorm1d(8)"}, "y = <$n|>($a(y.flatten(2))).view_as(y)"),
    (
        {"a": CONV},
        "y = $a(y.<detach()|data|contiguous(memory_format=torch.contiguous_format)|unsqueeze(1).squeeze(1)>)",
    ),
    (
        {"a": CONV},
        "z = $a(y).flatten(2); y = <torch.bmm|torch.matmul>(torch.bmm(z, z.transpose(1, 2)).sigmoid(), z).view_as(y)",
    ),
]
_CHOICE = re.compile(r"<([^<>]*)>")


def draw(seed):
    """The text of a class `Net`: one to three idioms between two convolutions, in line or in modules."""
    chance = random.Random(seed)
    classes, made, steps = [], ["self.first = nn.Conv2d(8, 8, 1)"], ["y = self.first(x)"]
    idioms = [IDIOMS[seed % len(IDIOMS)], *chance.choices(IDIOMS, k=chance.choice((0, 0, 0, 1, 1, 2)))]
    for number, (layers, statements) in enumerate(chance.sample(idioms, len(idioms))):
        own = [f"${name} = {layer}" if name else layer for name, layer in layers.items()]
        used = statements.split("; ")
        own, used = (
            [re.sub(r"\$(\w)", rf"self.\g<1>{number}", _chosen(line, chance)) for line in part] for part in (own, used)
        )
        if chance.random() < 0.3:
            classes.append(_class(f"Block{number}", own, "y", [*used, "return y"]))
            own, used = [f"self.block{number} = Block{number}()"], [f"y = self.block{number}(y)"]
        made, steps = made + own, steps + used
    made.append("self.last = nn.Conv2d(8, 8, 1)")
    return "".join((*classes, _class("Net", made, "x", [*steps, "return self.last(y)"])))


def _chosen(line, chance):
    while match := _CHOICE.search(line):
        line = line[: match.start()] + chance.choice(match[1].split("|")) + line[match.end() :]
    return line


def _class(name, made, argument, steps):
    constructor, forward = ("".join(f"        {line}\n" for line in lines) for lines in (made, steps))
    head = f"class {name}(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
    return f"{head}{constructor}    def forward(self, {argument}):\n{forward}"


def build(text):
    """With weights like trained ones: every channel has its own size, and most of a layer's results are negative."""
    torch.manual_seed(0)
    names = {"__name__": __name__, "torch": torch, "nn": nn, "F": nn.functional, "prune": prune}
    exec(text, names)
    model = names["Net"]()
    for layer in model.modules():
        if isinstance(layer, nn.BatchNorm1d | nn.BatchNorm2d):
            layer.running_mean.uniform_(-0.3, 0.3)
            layer.running_var.uniform_(0.3, 0.8)
            if layer.affine:
                layer.weight.data.uniform_(0.3, 1.5)
                layer.bias.data.uniform_(-0.3, 0.5)
        elif isinstance(layer, nn.Conv2d | nn.Linear) and layer.bias is not None and layer is not model.last:
            layer.bias.data -= 0.4
    with torch.no_grad():
        model.eval()
        for _ in range(5 * ("spectral_norm" in text)):  # its estimate of the norm settles in training
            for layer in model.modules():
                layer.training = not isinstance(layer, nn.modules.batchnorm._BatchNorm)
            model(sample(2))
    return model.eval()


def objections(report):
    """The rules by which lnnkb does not vouch for the module. What `lnnkb fix` mends presumes a faithful export."""
    lingers = ("Linger/", "linger.", "nn.", "torch.")
    counted = (
        finding
        for finding in report.findings
        if finding.severity == "error" or (finding.severity == "warning" and finding.rule.startswith(lingers))
    )
    return list(dict.fromkeys(finding.rule for finding in counted if not finding.repair))


def sample(batch):
    return torch.randn(batch, *SHAPE)
