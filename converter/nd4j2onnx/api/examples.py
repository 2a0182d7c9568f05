"""The models that the manual uses, for users who have no checkout."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from nd4j2onnx.api.atomic import staging_folder
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import FilePath
from nd4j2onnx.table.files import builtin_folder


def copy(folder: FilePath) -> None:
    if os.path.lexists(folder):
        raise ConversionError(
            "this exists already, and was left as it is",
            remedy="For a fresh copy of the examples, name a new folder with -o.",
            file=os.fspath(folder),
        )
    # They lie beside the schemas, in a wheel and in a checkout.
    bundled = Path(builtin_folder()).with_name("examples")
    try:
        with staging_folder(Path(folder)) as staging:
            # Not the permissions: an installation may be read-only.
            for file in bundled.rglob("*"):
                if file.is_file() and file.suffix != ".pyc":
                    copied = staging / "examples" / file.relative_to(bundled)
                    copied.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(file, copied)
            (staging / "examples").rename(folder)
    except OSError as error:
        raise ConversionError(
            f"cannot write the examples: {error.strerror or error}",
            remedy="Check the folder above it, and its free space.",
            file=os.fspath(folder),
        ) from None
