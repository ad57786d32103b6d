"""Runs the examples of docs/guide/pytorch.md as printed. Needs Linger, a packer, and LNNKB_SIMULATORS for arcs."""

import argparse
import gzip
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

GUIDE = Path(__file__).resolve().parents[1] / "docs/guide/pytorch.md"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--digits", type=Path, required=True, help="The recordings of the Free Spoken Digit Dataset.")
    parser.add_argument("--fashion", type=Path, help="Fashion-MNIST's four files, which are otherwise downloaded.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "recordings").symlink_to(arguments.digits.resolve())
        (raw := Path(folder, "data/FashionMNIST/raw")).mkdir(parents=True)
        for file in arguments.fashion.glob("*.gz") if arguments.fashion else ():
            (raw / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
        os.chdir(folder)
        names = {"__name__": "guide"}
        for language, code in re.findall(r"^```(python|sh)\n(.*?)^```$", GUIDE.read_text("utf-8"), re.S | re.M):
            if language == "python":
                exec(compile(code, GUIDE.name, "exec"), names)
            for line in code.splitlines() if language == "sh" else ():
                print(f"$ {line}", flush=True)
                subprocess.run([sys.executable, "-m", *shlex.split(line)], check=True)
    print("All examples ran.")


if __name__ == "__main__":
    main()
