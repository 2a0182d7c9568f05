"""Normalizers that Java wrote object by object."""

from __future__ import annotations

import numpy as np

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.readers.dl4j.normalizers import WITHOUT, Normalizer, Range, Scaling, fitted_scaling, vgg16_means
from nd4j2onnx.readers.dl4j.releases import Change
from nd4j2onnx.readers.dl4j.wrapped.contents import Since
from nd4j2onnx.readers.dl4j.wrapped.objects import Fields, check_count
from nd4j2onnx.readers.java_stream import JavaObject

_PACKAGE = "org.nd4j.linalg.dataset.api.preprocessor."
_FITTED = ("strategy", "featureStats", "labelStats", "fitLabels")
_IN_RECIPE = (
    "Load it with the release that wrote it, call its save(files), and name those files in a recipe's `scale` step. "
    f"Or: {WITHOUT}"
)
# What reading one pair of statistics counts for, besides its numbers.
_LEAST_COST = 500
# The fields that each class may have.
_FIELDS = {
    "NormalizerStandardize": _FITTED,
    "NormalizerMinMaxScaler": _FITTED,
    "MultiNormalizerStandardize": _FITTED,
    "MultiNormalizerMinMaxScaler": _FITTED,
    "MultiNormalizerHybrid": (
        *("inputStats", "globalInputStrategy", "perInputStrategies"),
        *("outputStats", "globalOutputStrategy", "perOutputStrategies"),
    ),
    "ImagePreProcessingScaler": ("minRange", "maxRange", "maxPixelVal", "maxBits", "fitLabels"),
    "VGG16ImagePreProcessor": (),
    "StandardizeStrategy": (),
    "MinMaxStrategy": ("minRange", "maxRange"),
    "stats.DistributionStats": ("mean", "std"),
    # The range is derived from the other two.
    "stats.MinMaxStats": ("lower", "upper", "range"),
}


def is_normalizer(value: object) -> bool:
    """One of ND4J's preprocessors or a subclass of one, even if it cannot be read."""
    lineage = value.java_class.lineage if isinstance(value, JavaObject) else []
    return any(each.name.startswith(_PACKAGE) for each in lineage)


def read_object(saved: Fields, since: Since) -> Normalizer:
    kind = _known(saved)
    if kind == "VGG16ImagePreProcessor":
        return Normalizer(kind, {0: Scaling(vgg16_means(blue_first=since(Change.VGG16_BLUE_FIRST)), None)})
    if kind == "ImagePreProcessingScaler":
        scaling = Scaling(None, np.array(saved.number("maxPixelVal")), _range(saved))
        return Normalizer(kind, {0: scaling}, {0: scaling} if saved.flag("fitLabels") else {})
    if kind == "MultiNormalizerHybrid":
        return Normalizer(kind, _hybrid_side(saved, "Input", since), _hybrid_side(saved, "Output", since))
    normalizer, strategy = Normalizer(kind), saved.child("strategy")
    sides = {"featureStats": normalizer.features} | (
        {"labelStats": normalizer.labels} if saved.flag("fitLabels") else {}
    )
    for name, side in sides.items():
        if saved.raw(name) is None:
            raise ConversionError(f"the {kind} was saved before it was fitted", remedy=WITHOUT)
        fitted = saved.children(name) if kind.startswith("Multi") else [saved.child(name)]
        side |= _scalings({index: (strategy, each) for index, each in enumerate(fitted)}, since)
    return normalizer


def _known(saved: Fields) -> str:
    kind = saved.class_name.removeprefix(_PACKAGE)
    if kind not in _FIELDS or kind == saved.class_name:
        raise ConversionError(
            f"the normalizer has the class {saved.class_name[:200]}, whose code is not in the file", remedy=WITHOUT
        )
    if _FIELDS[kind] is _FITTED and "strategy" not in saved:
        raise ConversionError(f"the serialised {kind} is from a release before 0.7.2", remedy=_IN_RECIPE)
    if unknown := [name for name in saved.java_object.fields if name not in _FIELDS[kind]]:
        raise ConversionError(
            f"the serialised {saved.simple_name} has the field {unknown[0]!r:.80}, "
            "which is unknown and may change the result",
            remedy=_IN_RECIPE,
        )
    return kind


def _hybrid_side(saved: Fields, side: str, since: Since) -> dict[int, Scaling]:
    own, name = saved.by_index(f"per{side}Strategies"), f"global{side}Strategy"
    default = None if saved.raw(name) is None else saved.child(name)
    if saved.raw(f"{side.lower()}Stats") is None and (own or default):
        raise ConversionError("the MultiNormalizerHybrid was saved before it was fitted", remedy=WITHOUT)
    fitted = saved.by_index(f"{side.lower()}Stats")
    chosen = {index: (strategy, each) for index, each in fitted.items() if (strategy := own.get(index, default))}
    return _scalings(chosen, since)


def _scalings(fitted: dict[int, tuple[Fields, Fields]], since: Since) -> dict[int, Scaling]:
    """From the strategy and the statistics of each input or output."""
    scalings, count = {}, 0
    for index, (strategy, statistics) in fitted.items():
        check_count(count)
        scaling = scalings[index] = _scaling(strategy, statistics, since)
        count += _LEAST_COST + (0 if scaling.offset is None else scaling.offset.size)
    return scalings


def _scaling(strategy: Fields, statistics: Fields, since: Since) -> Scaling:
    match _known(strategy), _known(statistics):
        case "StandardizeStrategy", "stats.DistributionStats":
            names, target = ("mean", "std"), None
        case "MinMaxStrategy", "stats.MinMaxStats":
            names, target = ("lower", "upper"), _range(strategy)
        case _:
            raise strategy.invalid("the class", f"the one that goes with {statistics.simple_name}")
    first, second = (statistics.array(name).array.ravel() for name in names)
    if first.size != second.size:
        raise statistics.invalid(names[1], f"as long as {names[0]}")
    return fitted_scaling(first, second, target, lambda: since(Change.UNIT_DEVIATION))


def _range(saved: Fields) -> Range:
    return saved.number("minRange"), saved.number("maxRange")
