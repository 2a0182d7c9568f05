"""The tensor list ops of ND4J, and TensorFlow's tensor arrays and tensor lists.

A tensor array's handle and its flow both stand for the list, and the flow is the later state of it.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.lowering.lists import TensorList, resized
from nd4j2onnx.lowering.native import rule
from nd4j2onnx.lowering.tracer import Tracer
from nd4j2onnx.lowering.uneven_lists import UnevenList
from nd4j2onnx.rules.builtins import check_ranks, entries, same
from nd4j2onnx.rules.tensor import Size, Tensor


def _uneven(handle: Any, flow: Any = None) -> UnevenList | None:
    return next((each for each in (flow, handle) if isinstance(each, UnevenList)), None)


def _list(handle: Any, flow: Any = None) -> TensorList:
    if (uneven := _uneven(handle, flow)) is not None:
        return uneven.as_stack()
    # Before V3, a tensor array's first flow is a plain zero.
    found = flow if isinstance(flow, TensorList) else handle
    if not isinstance(found, TensorList):
        raise ConversionError("it needs a tensor list that the graph itself creates")
    return found


def _size(g: Tracer, scalar: Any) -> Size:
    if not isinstance(scalar, Tensor):
        return int(scalar)
    if scalar.array is not None and scalar.array.size == 1:
        return int(scalar.array.item())
    return g.scalar(scalar, "int64")


def _element(g: Tracer, shape: Any) -> list[Size] | None:
    """The stated shape of the elements, if it is whole. A scalar -1 is an unknown rank."""
    if isinstance(shape, Tensor):
        if shape.ndim != 1 or not isinstance(shape.shape[0], int):
            return None
        sizes = entries(g, shape)
        return None if any(isinstance(size, int) and size < 0 for size in sizes) else sizes
    if shape is not None and not (isinstance(shape, list) and all(isinstance(size, int) for size in shape)):
        raise ConversionError(f"its element_shape {shape!r:.60} is not a shape")
    return None if shape is None or min(shape, default=0) < 0 else list(shape)


def _count_of_range(g: Tracer, indices: Tensor) -> Size | None:
    """n, if the indices are known to be 0, 1, ... n - 1."""
    if indices.array is not None:
        return indices.array.size if indices.array.ravel().tolist() == list(range(indices.array.size)) else None
    node = indices.value.producer
    while node and node.op == "Cast" and node.inputs[0]:
        node = node.inputs[0].producer
    if node is None or node.op != "Range":
        return None
    start, limit, step = (Tensor(g, value) for value in node.inputs if value)
    return _size(g, limit) if same(start, 0) and same(step, 1) else None


def _is(first: Size | None, second: Size) -> bool:
    if isinstance(first, Tensor) and isinstance(second, Tensor) and first.value is second.value:
        return True
    return first is not None and same(first, second)


@rule
def create(
    g: Tracer,
    size: Any = None,
    element_shape: Any = None,
    dtype: str = "float32",
    dynamic_size: bool = True,
    identical_element_shapes: bool = False,
) -> list[Tensor]:
    made = TensorList(g, 0 if size is None else _size(g, size), dtype, _element(g, element_shape), grows=dynamic_size)
    made.is_even |= identical_element_shapes
    return [made, made]


@rule
def reserve(g: Tracer, element_shape: Tensor, element_dtype: str, size: Any = 0) -> Tensor:
    return TensorList(g, _size(g, size), element_dtype, _element(g, element_shape))


@rule
def unstack(g: Tracer, value: Tensor) -> Tensor:
    return TensorList(g, 0, value.dtype).holding(value)


@rule
def size(g: Tracer, handle: Any, flow: Any = None) -> Tensor:
    uneven = _uneven(handle, flow)
    return g.tensor((_list(handle, flow) if uneven is None else uneven).length(), "int32")


@rule
def read(g: Tracer, handle: Any, index: Any, flow: Any = None, element_shape: Any = None) -> Tensor:
    if (uneven := _uneven(handle, flow)) is not None:
        return uneven.read(_size(g, index))
    is_scalar = isinstance(index, Tensor) and index.array is None and index.value.shape == ()
    return _list(handle, flow).read(index if is_scalar else _size(g, index), _element(g, element_shape))


@rule
def write(
    g: Tracer, handle: Any, index: Any, value: Tensor, flow: Any = None, resize_if_index_out_of_bounds: bool = False
) -> Tensor:
    if (uneven := _uneven(handle, flow)) is not None:
        return uneven.written(_size(g, index), value, grows=resize_if_index_out_of_bounds)
    target = _list(handle, flow)
    if resize_if_index_out_of_bounds and not target.grows:
        target = target.derived()
        target.grows = True
    return target.written(_size(g, index), value)


@rule
def stack(g: Tracer, handle: Any, element_shape: Any = None, flow: Any = None) -> Tensor:
    return _list(handle, flow).stacked(_element(g, element_shape))


@rule
def gather(g: Tracer, handle: Any, indices: Tensor, element_shape: Any = None, flow: Any = None) -> Tensor:
    source = _list(handle, flow)
    if _is(_count_of_range(g, indices), source.length()):
        return stack(g, source, element_shape)
    if source.stack is None and indices.array is not None and indices.array.size:
        return g.pile(*(source.read(index, _element(g, element_shape)) for index in entries(g, indices)))
    source.require_even()
    return g.take(stack(g, source, element_shape), indices)


@rule
def scatter(g: Tracer, handle: Any, indices: Tensor, value: Tensor, flow: Any = None) -> Tensor:
    target = _list(handle, flow)
    length, count = target.length(), _count_of_range(g, indices)
    if _is(count, length) or (count is not None and target.grows and _is(0, length)):
        return target.holding(value)
    if indices.array is not None:
        for at, index in enumerate(entries(g, indices)):
            target = target.written(index, g.take(value, at))
        return target
    places = g.tensor(indices, "int64")
    before = target.stacked(value.dims()[1:])
    if target.grows:
        before = resized(g, before, g.max_over(g.join(places + 1, g.tensor([length], "int64"))))
    if count is None:
        return target.holding(g.ScatterND(before, g.add_axes(places, axes=[1]), value))
    joined = g.join(value, g.narrow(before, count))
    return target.holding(g.assume(joined, [before.shape[0], *value.shape[1:]]))


@rule
def scatter_new(g: Tracer, value: Tensor, indices: Tensor, size: Any = -1) -> Tensor:
    length = _size(g, size)
    blank = TensorList(g, max(length, 0) if isinstance(length, int) else g.maximum(length, 0), value.dtype, grows=True)
    return scatter(g, blank, indices, value)


@rule
def unpack(g: Tracer, handle: Any, value: Tensor) -> Tensor:
    return _list(handle).holding(value)


@rule
def concat(g: Tracer, handle: Any, flow: Any = None) -> list[Tensor]:
    """The elements joined along their first axis, and the length of each."""
    if (uneven := _uneven(handle, flow)) is not None:
        return uneven.joined()
    source = _list(handle, flow)
    if items := source.items():
        return [g.join(*items), g.tensor([item.dim(0) for item in items], "int64")]
    source.require_even()
    whole = source.stacked()
    count, length, rest = whole.dim(0), whole.dim(1), whole.dims()[2:]
    return [g.view(whole, [count * length, *rest]), g.broadcast(g.tensor(length, "int64"), [count])]


@rule
def split(g: Tracer, value: Tensor, lengths: Tensor, handle: Any = None, flow: Any = None) -> Tensor:
    check_ranks(lengths=(lengths, 1))
    if not isinstance(lengths.shape[0], int):
        raise ConversionError("the number of pieces must be known during conversion")
    target = TensorList(g, lengths.shape[0], value.dtype) if handle is None else _list(handle, flow)
    for index, piece in enumerate(g.call("chop", value, entries(g, lengths)) if lengths.shape[0] else ()):
        target = target.written(index, piece)
    return target


@rule
def push(g: Tracer, handle: Any, value: Tensor) -> Tensor:
    if isinstance(handle, UnevenList):
        return handle.written(handle.length(), value, grows=True)
    target = _list(handle)
    target.used = True
    if target.stack is not None:
        return target.holding(g.join(target.stacked(), g.pile(value)))
    longer = target.derived()
    longer.size = target.length() + 1
    return longer.written(target.length(), value)


@rule
def pop(g: Tracer, handle: Any) -> list[Tensor]:
    source = _list(handle)
    last = source.length() - 1
    return [resize(g, source, last), source.read(last)]


@rule
def resize(g: Tracer, handle: Any, size: Any) -> Tensor:
    source, length = _list(handle), _size(g, size)
    source.used = True
    if source.stack is None and all(isinstance(at, int) and isinstance(length, int) for at, _ in source.writes):
        made = source.derived()
        made.size, made.writes = length, [(at, item) for at, item in source.writes if at < length]
        return made
    return source.holding(resized(g, source.stacked(), length))


# ND4J's lists always grow. It changes them in place, so a write that no flow leads from may have happened or not.


def _places(source: TensorList) -> set[int] | None:
    """The elements that it has, if they are known."""
    places = [at for at, _ in source.writes if isinstance(at, int)]
    return set(places) if source.stack is None and len(places) == len(source.writes) else None


def _require_written(source: TensorList, needed: Iterable[int]) -> None:
    places = _places(source)
    if places is not None and (missing := [at for at in needed if at not in places]):
        raise ConversionError(
            f"no write to element {missing[0]} leads to the list that it reads",
            remedy="Pass each op the flow that the last write returned: TensorArray.gather and stack take one.",
        )


def _written(source: TensorList, wanted: Size | None = None) -> TensorList:
    """The list, unless it is known to lack the wanted element or, with none wanted, one before its last."""
    if (places := _places(source)) is None:
        return source
    if wanted is None:
        _require_written(source, range(max(len(places), 1)))
    elif isinstance(wanted, int):
        _require_written(source, [wanted])
    filled = source.derived()
    # ND4J leaves out the elements at the end that were never written.
    filled.size, source.used = (0 if wanted is None else source.size), True
    return filled


@rule
def nd4j_create(g: Tracer, size: Any = None) -> list[Tensor]:
    return create(g, size)


@rule
def nd4j_concat(g: Tracer, handle: Any, flow: Any = None) -> list[Tensor]:
    return concat(g, _written(_list(handle, flow)))


@rule
def nd4j_read(g: Tracer, handle: Any, index: Any, flow: Any = None) -> Tensor:
    source, at = _list(handle, flow), _size(g, index)
    return _written(source, at).read(at)


@rule
def nd4j_gather(g: Tracer, handle: Any, indices: Tensor, flow: Any = None) -> Tensor:
    source, places = _list(handle, flow), indices.array
    if places is not None and places.size and places.flat[0] < 0:
        return _written(source).stacked()
    if places is not None and places.size == 1 and not _is(1, source.length()):
        raise ConversionError(
            "ND4J stacks the whole list when it is given one index", remedy="Read the element, or stack the list."
        )
    if places is not None:
        _require_written(source, places.ravel().tolist())
    return gather(g, source, g.view(indices, [-1]))


@rule
def nd4j_scatter(g: Tracer, handle: Any, indices: Tensor, value: Tensor, flow: Any = None) -> Tensor:
    if indices.array is not None and indices.array.ravel().tolist() == [-1]:
        indices = g.iota(value.dim(0))
    elif (count := _count_of_range(g, indices)) is None:
        raise ConversionError(
            "ND4J takes slice i for element i, whatever the order of the indices",
            remedy="Scatter to the indices 0, 1, 2 ..., or write the elements one by one.",
        )
    elif not _is(count, value.dim(0)):
        value = g.narrow(value, 0, count)
    return scatter(g, handle, indices, value, flow)
