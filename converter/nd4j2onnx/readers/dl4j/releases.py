"""Which releases could have written a file, and what differs between them. No file states its release."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.options import release_named
from nd4j2onnx.readers.dl4j.arrays import OLDEST_FORM, SavedArray
from nd4j2onnx.readers.dl4j.eras import Network
from nd4j2onnx.readers.dl4j.settings import Settings
from nd4j2onnx.readers.dl4j.vectors import NUMPY_FORM, TEXT_FORM

RELEASES = (
    *(f"0.4-rc{number}" for number in ("1", "1.2", "2.2", "3", *(f"3.{patch}" for patch in range(1, 11)))),
    *("0.4.0", "0.5.0", "0.6.0", "0.7.0", "0.7.1", "0.7.2", "0.8.0", "0.9.0", "0.9.1"),
    *(f"1.0.0-{tag}" for tag in ("alpha", "beta", *(f"beta{n}" for n in range(2, 8)), "M1", "M1.1", "M2", "M2.1")),
)
FIRST, LAST = RELEASES[0], RELEASES[-1]


class Change(Enum):
    """A change in what a file means: the first release that has it, and what it is about."""

    COLUMN_MAJOR = "0.4-rc2.2", "the order in which matrices are flattened"
    ROW_MAJOR_KERNELS = "0.4-rc3.9", "the order in which kernels are flattened"
    VISIBLE_BIAS_SAVED = "0.7.1", "whether the visible bias is saved"
    OWN_LEAKY_SLOPE = "0.7.2", "the slope of a leaky ReLU"
    MASKS_PASS_RECURRENCES = "0.8.0", "which layers a mask reaches"
    MAX_POOL_SKIPS_PADDING = "1.0.0-alpha", "whether max pooling pads with zeros"
    FLATTENING_CHECKS_SIZES = "1.0.0-alpha", "whether the configured size of a flattened image is enforced"
    EPSILON_AT_INFERENCE = "1.0.0-beta2", "whether the saved variance includes epsilon"
    MASKS_SHRINK = "1.0.0-beta2", "whether a mask shrinks with its input"
    DEPTHWISE_KERNEL_FIRST = "1.0.0-beta3", "the order of the depthwise weights"
    VGG16_BLUE_FIRST = "1.0.0-beta3", "the order of VGG16's means"
    LAST_STEP_IMPOSES_MASK = "1.0.0-beta4", "whether LastTimeStep masks an LSTM"
    SIMPLE_RNN_MASKS_STATE = "1.0.0-beta7", "whether a mask clears the state"
    CONV1D_KERNEL_FIRST = "1.0.0-M1", "the order of the Convolution1D weights"
    PATCHES_BY_COLUMN = "1.0.0-M1", "the order of the locally connected patches"
    ADAPTS_LAYOUTS = "1.0.0-M1", "whether data are transposed between layers of different layouts"
    UNIT_DEVIATION = "1.0.0-M2.1", "how a constant feature is standardized"
    FLAT_VECTORS = "1.0.0-M2.1", "the shape of a bias"


@dataclass(frozen=True)
class _Marker:
    """A field that a span of releases always wrote, and the others never."""

    owners: tuple[str, ...]
    field: str
    first: str
    last: str = LAST


_TOP, _CONF = ("the configuration",), ("a layer's configuration",)
_FEED_FORWARD = ("DenseLayer", "OutputLayer", "RnnOutputLayer", "LSTM", "GravesLSTM", "SimpleRnn")
_CONVOLUTIONS = ("ConvolutionLayer", "Convolution1DLayer", "Convolution1D", "Convolution2D")
_LATER_LAYERS = ("Deconvolution2D", "DepthwiseConvolution2D", "SeparableConvolution2D", "Convolution3D")
_MARKERS = (
    _Marker(_CONF, "dataType", "1.0.0-beta4"),
    _Marker(_CONF, "epochCount", "1.0.0-alpha"),
    _Marker(_CONF, "cacheMode", "0.9.0"),
    _Marker(_CONF, "pretrain", "0.7.1", "1.0.0-beta3"),
    _Marker(_CONF, "l1ByParam", "0.4-rc3.9", "1.0.0-beta"),
    _Marker(_CONF, "batchSize", FIRST, "0.4-rc3.6"),
    _Marker(_TOP, "legacyBatchScaledL2", "1.0.0-beta3", "1.0.0-beta3"),
    _Marker(_TOP, "redistributeParams", "0.4-rc2.2", "0.5.0"),
    _Marker(_FEED_FORWARD + _CONVOLUTIONS, "activationFunction", FIRST, "0.7.1"),
    _Marker(_FEED_FORWARD + _CONVOLUTIONS, "biasL1", "0.4-rc3.9", "0.7.2"),
    _Marker(_FEED_FORWARD + _CONVOLUTIONS + _LATER_LAYERS, "timeDistributedFormat", "1.0.0-beta7"),
    _Marker(("SubsamplingLayer", "Subsampling1DLayer"), "avgPoolIncludePadInDivisor", "1.0.0-beta5"),
    _Marker(("SubsamplingLayer", "Subsampling1DLayer"), "cnn2dDataFormat", "1.0.0-beta7"),
    _Marker(("LSTM", "GravesLSTM"), "helperAllowFallback", "1.0.0-beta5"),
    _Marker(("LocallyConnected2D",), "format", "1.0.0-beta7"),
    _Marker(("MergeVertex",), "mergeAxis", "1.0.0-M1"),
    _Marker(("Yolo2OutputLayer",), "format", "1.0.0-M1"),
)
_ARRAY_MODES = {
    OLDEST_FORM: (FIRST, "0.4-rc3.8"),
    "LONG_SHAPE": ("1.0.0-beta2", "1.0.0-beta3"),
    "MIXED_DATA_TYPES": ("1.0.0-beta4", LAST),
}


class Releases:
    """The releases that could have written a file, oldest first, and the evidence that narrowed them."""

    def __init__(
        self,
        network: Network,
        parameters: SavedArray | None,
        saved_by: str | None,
        run_by: str | None,
        serialised_by: tuple[str, ...] | None = None,
    ) -> None:
        self.possible: list[str] = list(RELEASES)
        self.evidence: list[str] = []
        if serialised_by is None:
            self._weigh_tagging(network)
        else:
            self._narrow(serialised_by, "Java wrote the network object by object")
        self._weigh_fields(network)
        # A later release keeps the array of a model that it loaded, so only the configuration can contradict the user.
        if saved_by is not None:
            self._accept(saved_by)
        elif parameters is not None and parameters.mode not in (NUMPY_FORM, TEXT_FORM):
            self._weigh_array(parameters)
        self.run_by = None if run_by is None else self._accept_runner(run_by)
        # The releases whose values the conversion gives.
        self.running = self.possible if self.run_by is None else [self.run_by]

    def have(self, change: Change) -> bool | None:
        """Whether the release that runs the file has the change; None where the file cannot tell."""
        answers = {release in releases_from(change.value[0], LAST) for release in self.running}
        return answers.pop() if len(answers) == 1 else None

    def all_wrote_with(self, change: Change) -> bool:
        """For a change in what the file holds, which no later release can alter."""
        return self.possible[0] in releases_from(change.value[0], LAST)

    def undecided(self, change: Change) -> ConversionError:
        release, subject = change.value
        before = RELEASES[RELEASES.index(release) - 1]
        return ConversionError(
            f"{subject} changed in {release}, and the file could be from any of {', '.join(self.possible)}",
            remedy=f"Name the release that saved it, such as --saved-by {before} or --saved-by {self.possible[-1]}."
            "\nIf your application runs it with a later release, name that one with --run-by instead.",
        )

    def _weigh_tagging(self, network: Network) -> None:
        layer = next((vertex.settings for vertex in network.vertices if vertex.conf), None)
        if layer is not None:
            tagged = "@class" in layer
            self._narrow(
                releases_from("1.0.0-beta", LAST) if tagged else releases_from(FIRST, "1.0.0-alpha"),
                "layers state their class in @class" if tagged else "layers are wrapped in an object of one key",
            )

    def _weigh_fields(self, network: Network) -> None:
        objects = list(_objects(network))
        # What is there counts before what is missing, which an edit may have removed.
        for present in (True, False):
            for marker in _MARKERS:
                owners = [o for o, item in objects if o in marker.owners and (marker.field in item) == present]
                if owners:
                    span = releases_from(marker.first, marker.last)
                    fitting = tuple(release for release in RELEASES if (release in span) == present)
                    self._narrow(fitting, f"{owners[0]} {'has' if present else 'lacks'} the field {marker.field}")

    def _weigh_array(self, parameters: SavedArray) -> None:
        first, last = _ARRAY_MODES.get(parameters.mode, ("0.4-rc3.9", "1.0.0-beta"))
        header = "the oldest header" if parameters.mode == OLDEST_FORM else f"the header {parameters.mode}"
        self._narrow(releases_from(first, last), f"the parameter array has {header}")
        if parameters.array.size:
            rank = parameters.array.ndim
            self._narrow(RELEASES[-1:] if rank == 1 else RELEASES[:-1], f"the parameter array has rank {rank}")

    def _accept(self, saved_by: str) -> None:
        release = release_named(saved_by, RELEASES)
        remedy = f"For this file --saved-by takes {', '.join(self.possible)}."
        if release is None:
            raise ConversionError(f"{saved_by!r} is not a release of DL4J", remedy=remedy)
        if release not in self.possible:
            if release in releases_from(self.possible[-1], LAST):
                remedy += f"\nIf your application runs the file with {release}, give --run-by {release} instead."
            raise ConversionError(f"the file cannot be from {release}: {'; '.join(self.evidence)}", remedy=remedy)
        self._narrow((release,), f"--saved-by names {release}")

    def _accept_runner(self, run_by: str) -> str:
        release, able = release_named(run_by, RELEASES), releases_from(self.possible[0], LAST)
        remedy = f"For this file --run-by takes {', '.join(able)}."
        if release is None:
            raise ConversionError(f"{run_by!r} is not a release of DL4J", remedy=remedy)
        if release not in able:
            cause = f"{release} is older than the release that saved the file: {'; '.join(self.evidence)}"
            raise ConversionError(cause, remedy=remedy)
        self._narrow(releases_from(FIRST, release), f"--run-by names {release}")
        return release

    def _narrow(self, fitting: tuple[str, ...], reason: str) -> None:
        remaining = [release for release in self.possible if release in fitting]
        if 0 < len(remaining) < len(self.possible):
            self.possible = remaining
            self.evidence.append(reason)


def releases_from(first: str, last: str) -> tuple[str, ...]:
    return RELEASES[RELEASES.index(first) : RELEASES.index(last) + 1]


def _objects(network: Network) -> Iterator[tuple[str, Settings]]:
    yield _TOP[0], network.top
    for vertex in network.vertices:
        if vertex.conf:
            yield _CONF[0], vertex.conf
        yield from ((layer.kind, layer) for layer in vertex.settings.unwrapped())
