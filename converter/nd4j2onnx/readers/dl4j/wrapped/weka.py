"""What wekaDeeplearning4j's classifier does around its network, as a normalizer.

It replaces missing values, spreads nominal attributes over columns, and scales. Afterwards it brings a number back to
the class's units, or puts probabilities in the order of the class's values and makes their sum 1.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from nd4j2onnx.advice import listed
from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Array, Value, call, constant
from nd4j2onnx.readers.dl4j.normalizers import Normalizer, Scaling
from nd4j2onnx.readers.dl4j.wrapped.contents import Since
from nd4j2onnx.readers.dl4j.wrapped.objects import Fields
from nd4j2onnx.readers.java_stream import JavaObject

CLASSIFIER = "weka.classifiers.functions.Dl4jMlpClassifier"
_FILTERS, _ITERATORS = "weka.filters.unsupervised.attribute.", "weka.dl4j.iterators."
_ROWS = ("instance.DefaultInstanceIterator", "DefaultInstancesIterator")
_ROWS_AS_IMAGES = ("instance.ConvolutionInstanceIterator", "ConvolutionalInstancesIterator")
_IMAGE_FILES = ("instance.ImageInstanceIterator", "instance.ResizeImageInstanceIterator")
# The classifier's fields as wekaDeeplearning4j 1.2 named them.
_EARLY_NAMES = {
    "filter": "m_Filter",
    "instanceIterator": "m_iterator",
    "nominalToBinaryFilter": "m_nominalToBinary",
    "replaceMissingFilter": "m_replaceMissing",
    "x0": "m_x0",
    "x1": "m_x1",
}
_NUMERIC, _NOMINAL, _DATE = 0, 1, 3
_BARE = "--no-normalizer gives the bare network; then prepare its inputs and read its outputs as Weka did."
_MOST_NAMED, _LONGEST_NAME = 30, 200


@dataclass(frozen=True, kw_only=True)
class _Filtered(Scaling):
    """A number for each column of an example."""

    replacements: Array
    # Where the filter gives 0 whatever the value.
    dropped: Array
    as_image: bool

    def apply(self, x: Value, name: str, dtype: str) -> Value:
        rows = call("dl4j_flatten", x, node="normalizer") if self.as_image else x
        with np.errstate(over="ignore"):
            replacements = constant(self.replacements.astype(dtype), f"{name}_replacements")
        replacements = call("dl4j_per_channel", replacements, rows, node="normalizer")
        rows = call("where", call("isnan", rows, node="normalizer"), replacements, rows, node="normalizer")
        rows = super().apply(rows, name, dtype)
        if self.dropped.any():
            rows = call("multiply", rows, constant((~self.dropped).astype(dtype)), node="normalizer")
        return call("reshapeas", rows, x, node="normalizer") if self.as_image else rows


@dataclass(frozen=True, kw_only=True)
class _Distribution(Scaling):
    # The network's output for each value of the class, where it has them in another order.
    order: Array | None

    def apply(self, x: Value, name: str, dtype: str) -> Value:
        return x if self.order is None else _columns(x, np.argsort(self.order))

    def revert(self, x: Value, name: str, dtype: str) -> Value:
        x = x if self.order is None else _columns(x, self.order)
        return call("divide", x, call("reduce_sum", x, axes=[1], keep=True, node="normalizer"), node="normalizer")


def _columns(x: Value, order: Array) -> Value:
    return call("gather", x, constant(order.astype(np.int64)), axis=1, node="normalizer")


def is_scheme(value: JavaObject) -> bool:
    return value.is_a("weka.classifiers.AbstractClassifier") or value.is_a("weka.filters.Filter")


def is_header(value: object) -> bool:
    """The Explorer saves the attributes after the classifier."""
    return isinstance(value, JavaObject) and value.is_a("weka.core.Instances")


def notes(saved: JavaObject) -> list[str]:
    """What the columns of the input and of the output stand for, where the file tells."""
    try:
        classifier = _Classifier(saved)
        columns = [] if classifier.iterator in _IMAGE_FILES else classifier.columns()
        names = {"input columns": [each.text("m_Name") for each in columns], "classes": classifier.classes()}
    except ConversionError:
        return []
    return [
        f"Weka's {what}, in order: {listed([name[:_LONGEST_NAME] for name in each], _MOST_NAMED)}."
        for what, each in names.items()
        if each
    ]


def read_filters(saved: JavaObject, schemes: list[JavaObject], since: Since) -> Normalizer:
    """`schemes` are Weka's other classifiers and filters in the file."""
    if other := next((each for each in (*schemes, saved) if each.java_class.name != CLASSIFIER), None):
        raise _not_carried_over(other.java_class.name)
    classifier = _Classifier(saved)
    if classifier.iterator in _IMAGE_FILES:
        features = Scaling(None, np.array(255.0), (0, 1))
    elif classifier.iterator in (*_ROWS, *_ROWS_AS_IMAGES):
        features = classifier.features()
    else:
        raise _not_carried_over(classifier.iterator)
    return Normalizer("preprocessing", {0: features}, {0: classifier.labels()})


def _not_carried_over(name: str) -> ConversionError:
    cause = f"Weka's {name.rpartition('.')[2][:200]} works on the data outside the network, and cannot be converted"
    return ConversionError(cause, remedy=_BARE)


class _Classifier:
    def __init__(self, saved: JavaObject) -> None:
        fields = saved.fields | {name: saved.fields[old] for name, old in _EARLY_NAMES.items() if old in saved.fields}
        self._saved = Fields(JavaObject(saved.java_class, fields))
        self.iterator = self._saved.child("instanceIterator").class_name.removeprefix(_ITERATORS)
        self._to_binary = self._filter("nominalToBinaryFilter", "NominalToBinary")
        # The attributes that are scaled: nominal ones have been spread over columns, and the class is among them.
        spread = self._to_binary.child("m_OutputFormat")
        self._attributes, self._class_index = spread.children("m_Attributes"), spread.integer("m_ClassIndex")
        if not 0 <= self._class_index < len(self._attributes):
            raise spread.invalid("m_ClassIndex", "the index of an attribute")

    def columns(self) -> list[Fields]:
        return [each for index, each in enumerate(self._attributes) if index != self._class_index]

    def classes(self) -> list[str]:
        """Weka keeps a very long value compressed."""
        return [each if isinstance(each, str) else "?" for each in _values(self._attributes[self._class_index])]

    def features(self) -> Scaling:
        if any(each.integer("m_Type") not in (_NUMERIC, _DATE) for each in self.columns()):
            raise ConversionError("the Weka model has an attribute that is not numeric, date or nominal", remedy=_BARE)
        offset = spread = target = None
        dropped = np.zeros(len(self._attributes) - 1, bool)
        if self._saved.raw("filter") is not None:
            scaler = self._filter("filter", "Standardize", "Normalize")
            if scaler.simple_name == "Standardize":
                offset, spread = self._statistics(scaler, "m_Means"), self._statistics(scaler, "m_StdDevs")
                spread = np.where(spread > 0, spread, 1)
            else:
                low, high = self._statistics(scaler, "m_MinArray"), self._statistics(scaler, "m_MaxArray")
                dropped = np.isnan(low) | (low == high)
                with np.errstate(all="ignore"):
                    offset, spread = np.where(dropped, 0, low), np.where(dropped, 1, high - low)
                start = scaler.number("m_Translation")
                target = start, start + scaler.number("m_Scale")
        as_image = self.iterator in _ROWS_AS_IMAGES
        return _Filtered(offset, spread, target, replacements=self._replacements(), dropped=dropped, as_image=as_image)

    def labels(self) -> Scaling:
        count = len(self.classes())
        if count < 2:
            return Scaling(np.array(self._saved.number("x0")), np.array(self._saved.number("x1")))
        # DL4J's reader of image files numbers the classes in alphabetical order.
        if self.iterator not in _IMAGE_FILES or self._saved.raw("labelSortIndex") is None:
            return _Distribution(None, None, order=None)
        order = self._saved.numbers("labelSortIndex", "i")
        if not np.array_equal(np.sort(order), np.arange(count)):
            raise self._saved.invalid("labelSortIndex", "an order of the classes")
        return _Distribution(None, None, order=None if np.array_equal(order, np.arange(count)) else order)

    def _replacements(self) -> Array:
        """The mean of a numeric attribute, and the columns for the most frequent value of a nominal one."""
        replacer = self._filter("replaceMissingFilter", "ReplaceMissingValues")
        raw = self._to_binary.child("m_InputFormat")
        attributes, typical = raw.children("m_Attributes"), replacer.numbers("m_ModesAndMeans", "f")
        if typical.size != len(attributes):
            raise replacer.invalid("m_ModesAndMeans", "a number for each attribute")
        columns: list[float] = []
        for index, (attribute, value) in enumerate(zip(attributes, typical.tolist(), strict=True)):
            if index != raw.integer("m_ClassIndex") and len(columns) < len(self._attributes):
                count = len(_values(attribute))
                columns += [float(value == each) for each in range(count)] if count > 2 else [value]
        if len(columns) != len(self._attributes) - 1:
            raise self._to_binary.invalid("m_OutputFormat", "what its attributes give")
        return np.array(columns)

    def _statistics(self, scaler: Fields, name: str) -> Array:
        values = scaler.numbers(name, "f")
        if values.size != len(self._attributes):
            raise scaler.invalid(name, "a number for each attribute")
        return np.delete(values, self._class_index)

    def _filter(self, name: str, *classes: str) -> Fields:
        saved = self._saved.child(name)
        if saved.class_name not in [_FILTERS + each for each in classes]:
            raise _not_carried_over(saved.class_name)
        return saved


def _values(attribute: Fields) -> list[object]:
    """Those of a nominal attribute."""
    if attribute.integer("m_Type") != _NOMINAL:
        return []
    return attribute.child("m_AttributeInfo").items("m_Values")
