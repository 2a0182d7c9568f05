"""Shape arithmetic. A size that is known only at run time is read once, from the first value that has it."""

from __future__ import annotations

import itertools
from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from nd4j2onnx.emit.builder import Builder
from nd4j2onnx.emit.ir import Dim, OnnxValue


class Sizes:
    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._sources: ChainMap[Dim, tuple[OnnxValue, int]] = ChainMap()

    @contextmanager
    def scope(self, inputs: Iterable[OnnxValue]) -> Iterator[None]:
        self._sources = self._sources.new_child()
        self.offer(inputs)
        yield
        self._sources = self._sources.parents

    def offer(self, values: Iterable[OnnxValue]) -> None:
        for value in values:
            for axis, size in enumerate(value.shape or ()):
                if isinstance(size, str) and not value.is_sequence and size not in self._sources:
                    self._sources[size] = value, axis

    def canonical(self, value: OnnxValue) -> OnnxValue:
        """`value`, or if it is a size or a vector of sizes, the one way in which those are computed."""
        if value.sizes is None or value.sizes.ndim > 1 or value.array is not None:
            return value
        entries = value.sizes.reshape(-1).tolist()
        if not entries or not all(isinstance(entry, int) or entry in self._sources for entry in entries):
            return value
        b = self._builder
        if value.sizes.ndim == 1:
            return b.Cast(self._vector(entries), to=value.dtype)
        source, axis = self._sources[entries[0]]
        return b.Cast(b.Gather(b.Shape(source), axis), to=value.dtype)

    def _vector(self, entries: Sequence[Dim]) -> OnnxValue:
        b = self._builder
        for source, _ in (self._sources[entry] for entry in entries if isinstance(entry, str)):
            if source.shape == tuple(entries):
                return b.Shape(source)
        parts = []
        for run, members in itertools.groupby(enumerate(entries), self._run):
            sizes = [entry for _, entry in members]
            if run is None:
                parts.append(b.value(sizes, "int64"))
            else:
                source, start = self._sources[sizes[0]]
                parts.append(b.Shape(source, start=start or None, end=start + len(sizes)))
        return parts[0] if len(parts) == 1 else b.Concat(*parts, axis=0)

    def _run(self, placed: tuple[int, Dim]) -> tuple[OnnxValue, int] | None:
        """The same for neighbouring entries that are numbers, or neighbouring axes of one value."""
        place, entry = placed
        if isinstance(entry, int):
            return None
        source, axis = self._sources[entry]
        return source, axis - place
