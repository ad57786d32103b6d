"""Quantizes two published checkpoints, and compares them with float on crops of photos. Needs Linger and timm."""

import argparse
import sys
from pathlib import Path

import torch
from PIL import Image
from torchvision import transforms

import lnnkb.torch

CALIBRATION_CROPS, TEST_CROPS, CONFIDENT = 80, 100, 0.7


def crops(photos, count, size, mean, spread):
    cropped = transforms.RandomResizedCrop(size, (0.3, 1))
    images = [Image.open(photo).convert("RGB") for photo in photos]
    batch = torch.stack([transforms.ToTensor()(cropped(images[index % len(images)])) for index in range(count)])
    return transforms.Normalize(mean, spread)(batch)


def outputs(model, photos, size, mean, spread, chip):
    """The first output in float and in Linger, on crops that calibration did not see."""
    torch.manual_seed(0)
    calibration, test = (crops(photos, count, size, mean, spread) for count in (CALIBRATION_CROPS, TEST_CROPS))
    quantized = lnnkb.torch.quantize(model.eval(), test[:1], chip, data=[calibration])
    print(
        quantized.agreement,
        *(f"{layer.name}: {layer.share:.0%}, {layer.cause}" for layer in quantized.worst),
        sep="\n  ",
    )
    with torch.no_grad():
        results = ([own(batch) for batch in test.split(4)] for own in (model, quantized.model))
        return [torch.cat([(y[0] if isinstance(y, tuple) else y).clone() for y in parts]) for parts in results]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--photos", type=Path, help="A folder of photos, for timm's resnet18.a1_in1k.")
    parser.add_argument("--detector", type=Path, help="A checkout of Ultra-Light-Fast-Generic-Face-Detector-1MB.")
    parser.add_argument("-p", "--platform", default="arcs")
    arguments = parser.parse_args()
    if arguments.photos:
        import timm

        model = timm.create_model("resnet18.a1_in1k", pretrained=True)
        statistics = (model.pretrained_cfg[name] for name in ("mean", "std"))
        wanted, found = outputs(model, sorted(arguments.photos.iterdir()), 224, *statistics, arguments.platform)
        print(f"ResNet-18: the same class on {int((wanted.argmax(1) == found.argmax(1)).sum())} of {TEST_CROPS} crops")
    if arguments.detector:
        sys.path.append(str(arguments.detector))
        from vision.ssd.mb_tiny_fd import create_mb_tiny_fd

        model = create_mb_tiny_fd(2, device="cpu")
        model.load_state_dict(torch.load(arguments.detector / "models/pretrained/version-slim-320.pth", "cpu"))
        photos = sorted((arguments.detector / "imgs").glob("*.jpg"))
        scores = outputs(model, photos, (240, 320), 127 / 255, 128 / 255, arguments.platform)
        wanted, found = (own.softmax(2)[..., 1] > CONFIDENT for own in scores)
        kept, added = int((wanted & found).sum()), int((found & ~wanted).sum())
        print(f"Face detector: keeps {kept} of {int(wanted.sum())} confident anchors, and adds {added}")


if __name__ == "__main__":
    main()
