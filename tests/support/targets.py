"""Target files for tests."""

import json

HEAD = "version: 1\nname: mine\nseen: 1.30\n"


def target_file(folder, text, head=HEAD):
    path = folder / "target.yaml"
    path.write_text(head + text, encoding="utf-8")
    return path


def onnxruntime_with(folder, *gaps):
    """A target with onnxruntime's gaps and more, so that its models still run there."""
    return target_file(folder, f"extends: onnxruntime\ngaps: {json.dumps(gaps)}\n")
