"""What passes from layer to layer, and what the layers reveal about the inputs' shapes, which no file holds."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Shape, Value, call

# A layout has a letter for each axis: N, C, D, H, W, or ? where its meaning is not known.
UNKNOWN = "?"
EVERY_AXIS = range(-32, 32)
_AXIS_NAMES = {"C": "channels", "D": "depth", "H": "height", "W": "width"}


@dataclass(eq=False)
class NetworkInput:
    """An input of the network, whose shape fills in as the layers state what they take."""

    value: Value
    layout: str | None = None
    sizes: dict[int, int] = field(default_factory=dict)
    # For an axis that strides leave open, the sizes that lead to the size at which the network flattens.
    fitting: dict[int, range] = field(default_factory=dict)

    def refine(self, layout: str | None, sizes: Mapping[int, int]) -> None:
        self.layout = layout and _combined(self.layout, layout)
        for axis, size in sizes.items():
            if self.sizes.setdefault(axis, size) != size:
                raise ConversionError(
                    f"it needs axis {axis} of the input {self.value.name!r} to be {size}, "
                    f"but another layer needs {self.sizes[axis]}",
                    remedy="DL4J cannot run this network either; correct it and save it again.",
                )

    def shape(self, prefix: str) -> Shape | None:
        """Every input has the same batch. The names of the other axes start with `prefix`."""
        if self.layout is None:
            return None
        names = _AXIS_NAMES | ({} if "H" in self.layout else {"W": "time"})
        axes = [prefix + names[letter] if letter in names else None for letter in self.layout[1:]]
        sizes = {axis % len(self.layout): size for axis, size in self.sizes.items()}
        return ("batch", *(sizes.get(axis, name) for axis, name in enumerate(axes, 1)))


@dataclass(frozen=True)
class Span:
    """A size n after a layer needs one from scale * n + least to scale * n + most before it."""

    scale: int = 1
    least: int = 0
    most: int = 0

    def then(self, other: Span) -> Span:
        return Span(
            self.scale * other.scale, self.least + self.scale * other.least, self.most + self.scale * other.most
        )

    def sizes(self, size: int) -> range:
        return range(max(self.scale * size + self.least, 1), self.scale * size + self.most + 1)


@dataclass(frozen=True)
class Signal:
    value: Value
    known_layout: str | None = None
    mask: Value | None = None
    # The mask that the layer itself holds: going in, one that a wrapper imposes; coming out, the one that it used.
    held_mask: Value | None = None
    # Where a window shortened the sequence and an early release left its mask as it was: all of that mask.
    whole_mask: Value | None = None
    # A sequence that a preprocessor made of rows, and that DL4J may still hold in their order.
    is_view_of_rows: bool = False
    # The class of the layer or vertex that gave it.
    maker: str = ""
    # The inputs whose rank it still has, each with the axes whose size may have changed since.
    ties: Mapping[NetworkInput, frozenset[int]] = field(default_factory=dict)
    # How the size of an axis follows from that of the same axis of an input, past layers that changed it.
    spans: Mapping[int, tuple[NetworkInput, Span]] = field(default_factory=dict)

    @property
    def layout(self) -> str | None:
        return self.known_layout or next((each.layout for each in self.ties if each.layout), None)

    @property
    def rank(self) -> int | None:
        return None if self.layout is None else len(self.layout)

    def expect(self, layout: str, channels: int | None = None, sizes: Mapping[int, int] | None = None) -> Signal:
        """The signal as a layer that takes nothing but this layout sees it."""
        if self.rank not in (None, len(layout)):
            raise ConversionError(
                f"it takes an array of rank {len(layout)}, but gets one of rank {self.rank}",
                remedy="Correct --input-shape if you gave one. Otherwise the network lacks a preprocessor here.",
            )
        wanted = dict(sizes or {}) | ({} if channels is None else {layout.index("C"): channels})
        for source, changed in self.ties.items():
            kept = {axis: size for axis, size in wanted.items() if not {axis, axis - len(layout)} & changed}
            source.refine(layout, kept)
        return replace(self, known_layout=_combined(layout, self.layout or layout))

    def prefer(self, layout: str, channels: int | None = None, sizes: Mapping[int, int] | None = None) -> Signal:
        """As `expect`, for a layer that takes other ranks too: a rank that is already known stays."""
        return self.expect(layout, channels, sizes) if self.rank in (None, len(layout)) else self

    def with_size(self, axis: int, size: int) -> Signal:
        """For a layer that takes any rank, but knows the size of one axis."""
        for source, changed in self.ties.items():
            if not changed:
                source.refine(source.layout, {axis: size})
        return self

    def alike(self, value: Value, changed: Iterable[int] = ()) -> Signal:
        """A result of the same rank and, but for the `changed` axes, the same sizes."""
        axes = frozenset(changed)
        ties = {source: before | axes for source, before in self.ties.items()}
        spans = {axis: span for axis, span in self.spans.items() if not {axis, axis - (self.rank or 0)} & axes}
        return replace(self, value=value, ties=ties, spans=spans)

    def becomes(self, value: Value, layout: str | None) -> Signal:
        """A result whose shape says nothing about the inputs'."""
        return replace(self, value=value, known_layout=layout, ties={}, spans={})

    def span(self, axis: int) -> tuple[NetworkInput, Span] | None:
        unchanged = (each for each, changed in self.ties.items() if not {axis, axis - (self.rank or 0)} & changed)
        return self.spans.get(axis) or next(((each, Span()) for each in unchanged), None)

    def resized_from(self, x: Signal, steps: Mapping[int, Span]) -> Signal:
        """Record how the sizes of these axes follow from those of x."""
        known = {axis: (found[0], found[1].then(step)) for axis, step in steps.items() if (found := x.span(axis))}
        return replace(self, spans={**self.spans, **known})

    def reaches(self, axis: int, size: int, *, enforced: bool) -> None:
        """Learn an input's size from the size that an axis has here, which DL4J may or may not have `enforced`."""
        if (found := self.span(axis)) and (sizes := found[1].sizes(size)):
            if enforced and sizes.start == sizes[-1]:
                found[0].refine(found[0].layout, {axis: sizes.start})
            else:
                found[0].fitting.setdefault(axis, sizes)

    def with_mask(self, mask: Value | None) -> Signal:
        return replace(self, mask=mask)


def any_unmasked(masks: Sequence[Value | None], node: str) -> Value | None:
    """A step counts if any input has it, and an input without a mask has every step."""
    if None in masks:
        return None
    if len(masks) == 1:
        return masks[0]
    return call("dl4j_nonzero", functools.reduce(lambda a, b: call("maximum", a, b, node=node), masks), node=node)


def unknown_layout(rank: int) -> str:
    return ("N" + UNKNOWN * rank)[:rank]


def _combined(first: str | None, second: str) -> str:
    """The first layout, unless the second says more."""
    if first is not None and len(first) != len(second):
        raise ConversionError(
            f"it needs an input of rank {len(second)}, but another layer needs rank {len(first)}",
            remedy="Give the shapes with --input-shape.",
        )
    return second if first is None or first.count(UNKNOWN) > second.count(UNKNOWN) else first
