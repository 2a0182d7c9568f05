"""Recorded inputs and outputs, in the files that users keep them in."""

from __future__ import annotations

import math
import os
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from nd4j2onnx.api.atomic import staged
from nd4j2onnx.api.summary import TensorInfo
from nd4j2onnx.emit.ir import Array
from nd4j2onnx.errors import ConversionError, located
from nd4j2onnx.options import FilePath
from nd4j2onnx.proof.columns import read_texts
from nd4j2onnx.proof.spreadsheets import read_csv
from nd4j2onnx.readers.archives import DAMAGE, check_expansion, zip_members
from nd4j2onnx.readers.dl4j.arrays import is_array, read_array
from nd4j2onnx.readers.npy import is_npy, read_npy
from nd4j2onnx.readers.source import read_file


@dataclass
class Recorded:
    inputs: dict[str, Array] = field(default_factory=dict)
    # A gradient is the output NAME-grad.
    outputs: dict[str, Array] = field(default_factory=dict)
    # Each layer's activation, in order of execution.
    layers: dict[str, Array] = field(default_factory=dict)
    # The arrays whose keys do not say what they are.
    unlabelled: dict[str, Array] = field(default_factory=dict)

    def save(self, path: FilePath) -> None:
        groups = {"in": self.inputs, "out": self.outputs, "layer": self.layers}
        save_arrays(path, {f"{kind}:{name}": array for kind, group in groups.items() for name, array in group.items()})


def read_run(path: FilePath) -> Recorded:
    """An .npz whose keys are in:NAME, out:NAME, grad:NAME and layer:NAME, or plain names."""
    run = Recorded()
    groups = {"in": run.inputs, "out": run.outputs, "grad": run.outputs, "layer": run.layers}
    with located(file=os.fspath(path)):
        for key, array in _read_npz(path).items():
            kind, _, name = key.partition(":")
            if kind in groups and name:
                groups[kind][f"{name}-grad" if kind == "grad" else name] = array
            else:
                run.unlabelled[key] = array
    return run


def is_npz(path: FilePath) -> bool:
    """A file that cannot be opened counts as one, whose reader says why."""
    try:
        with open(path, "rb") as stream:
            return stream.read(2) == b"PK"
    except OSError:
        return True


def read_binary(path: FilePath) -> Array | None:
    """The array of a .npy file, an .npz of one array, or ND4J's binary form. None for any other file."""
    with located(file=os.fspath(path)):
        content = read_file(path)
        if is_npy(content):
            return read_npy(bytes(content))
        return read_array(content) if is_array(content) else None


def read_tensor(path: FilePath, wanted: TensorInfo) -> Array:
    """One array, binary, CSV or text. A CSV's rows are shaped as `wanted`'s examples."""
    if (array := read_binary(path)) is not None:
        return array
    if wanted.dtype == "string":
        return read_texts(path, wanted)
    sizes = [size if isinstance(size, int) else -1 for size in wanted.shape or ()]
    with located(file=os.fspath(path)):
        matrix = read_csv(bytes(read_file(path)), None if -1 in sizes[1:] else math.prod(sizes[1:]))
        if len(sizes) > 1 and sizes[0] == -1:
            sizes[0] = len(matrix)
        try:
            return matrix.reshape(sizes)
        except ValueError:
            raise ConversionError(
                f"its {len(matrix)} rows of {matrix.shape[1]} numbers do not fit {wanted}",
                remedy="Give one example in each row, without a label column. --input-shape fixes dynamic axes.",
            ) from None


def save_arrays(path: FilePath, arrays: Mapping[str, Array]) -> None:
    # Not np.savez, which takes some names for its own arguments.
    with staged(path) as staging, zipfile.ZipFile(staging, "w") as archive:
        for name, array in arrays.items():
            plain = {"bfloat16": "float32", "object": "str"}.get(array.dtype.name, array.dtype.name)
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as stream:
                np.save(stream, array.astype(plain) if array.dtype.kind != "U" else array, allow_pickle=False)


def _read_npz(path: FilePath) -> dict[str, Array]:
    try:
        with open(path, "rb") as stream:
            members = zip_members(stream, tidy=False)
            check_expansion(sum(member.size for member in members.values()), os.path.getsize(path))
            return {name.removesuffix(".npy"): read_npy(member.open().read()) for name, member in members.items()}
    except DAMAGE as error:
        raise ConversionError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None
