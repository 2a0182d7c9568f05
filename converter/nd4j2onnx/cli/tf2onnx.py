"""tf2onnx's spellings of the options that mean the same here. docs/surgery.md lists them."""

from __future__ import annotations

from typing import Any

import click

from nd4j2onnx.cli.options import list_option, split_cuts, together

tf2onnx_options = together(
    click.option("--saved-model", "--graphdef", "--checkpoint", "--input", "model_flag", multiple=True, hidden=True),
    click.option("--inputs", multiple=True, hidden=True),
    click.option("--signature_def", hidden=True),
    # These two ask for what happens anyway.
    click.option("--tag", type=click.Choice(["serve"]), expose_value=False, hidden=True),
    click.option("--large_model", is_flag=True, expose_value=False, hidden=True),
    *(list_option(f"--{side}-as-nchw", hidden=True) for side in ("inputs", "outputs")),
    *(list_option(f"--rename-{side}", hidden=True) for side in ("inputs", "outputs")),
)


def translate(options: dict[str, Any]) -> tuple[str, ...]:
    """Turn those options into ours, in place. Returns the models that they name."""
    options["cut_at"] += options.pop("inputs")
    options["signature"] = options.pop("signature_def") or options["signature"]
    for side, names in (("inputs", split_cuts(options["cut_at"])[0]), ("outputs", options["outputs"] or [])):
        if channels_first := options.pop(f"{side}_as_nchw"):
            options["layout"] = dict.fromkeys(channels_first, "NCHW") | (options["layout"] or {})
        if new := options.pop(f"rename_{side}"):
            if len(new) != len(names):
                raise click.UsageError(f"--rename-{side} takes one name for each of --{side}; or use --rename OLD=NEW")
            options["rename"] = dict(zip(names, new, strict=True)) | (options["rename"] or {})
    models: tuple[str, ...] = options.pop("model_flag")
    return models
