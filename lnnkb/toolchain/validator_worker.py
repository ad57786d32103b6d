"""Runs in Linger's environment, in a folder that holds model.onnx, model.pkg and inputs.npz.

tvalidator's command line takes every model for a dynamic one and aborts on most static ones; its class does not.
"""

import importlib
import importlib.util
import sys

MISSING_STATUS = 78
STARTED = "lnnkb: tvalidator has started"


def main() -> None:
    sys.path.pop(0)  # this file's neighbours must not shadow the vendor's imports
    if missing := [name for name in ("tvalidator", "torch", "linger") if importlib.util.find_spec(name) is None]:
        print(", ".join(missing))
        sys.exit(MISSING_STATUS)
    library, kind = sys.argv[1:]
    vendor = importlib.import_module("tvalidator.validator")
    print(STARTED, flush=True)
    vendor.Validator.try_open_vscode_diff = lambda *_: None  # it would open an editor on a mismatch
    with importlib.import_module("numpy").load("inputs.npz") as stored:
        inputs = [stored[f"arr_{index}"] for index in range(len(stored.files))]
    vendor.ThinkerValidator("model.onnx", "model.pkg", library, inputs, {} if kind == "dynamic" else None).validate()


if __name__ == "__main__":
    main()
