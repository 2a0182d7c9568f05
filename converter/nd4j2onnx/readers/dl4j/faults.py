"""The faults of some releases of DL4J, and what the conversion does about each. The manual lists these rows."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

from nd4j2onnx.readers.dl4j.releases import FIRST, LAST, Releases, releases_from


class Treatment(Enum):
    """What happens where the release is known to have the fault."""

    FOLLOW = "Follows the release"
    # The values depend on the rest of the batch, or on the machine.
    FOLLOW_AND_WARN = "Follows the release, and warns"
    # The release ignores a setting, or its values cannot be reproduced.
    CORRECT = "Corrects it, and warns"


@dataclass(frozen=True)
class Row:
    """`faulty` and `correct` are the two readings. Each continues the sentence that `subject` begins."""

    first: str
    last: str
    subject: str
    faulty: str
    correct: str
    treatment: Treatment


@dataclass(frozen=True)
class Verdict:
    followed: bool
    warning: str | None


class Fault(Enum):
    OUTPUT_IN_TRAINING = Row(
        FIRST,
        "1.0.0-alpha",
        "RnnOutputLayer without softmax",
        "runs its dropout or RReLU as in training, with random results",
        "runs it as at inference",
        Treatment.CORRECT,
    )
    GRAPH_AUTOENCODER = Row(
        FIRST,
        "1.0.0-beta",
        "an AutoEncoder in a graph",
        "also decodes, and damages its weights",
        "only encodes",
        Treatment.CORRECT,
    )
    IDLE_SOFTMAX = Row(
        FIRST,
        "1.0.0-beta2",
        "a softmax activation on a sequence or an image",
        "does nothing or throws",
        "normalizes the last axis",
        Treatment.CORRECT,
    )
    UNORDERED_DISTANCE = Row(
        FIRST,
        "1.0.0-beta3",
        "L2Vertex",
        "mixes the examples of a batch if its inputs differ in their order in memory",
        "treats each example alone",
        Treatment.CORRECT,
    )
    ONE_UNIT_SOFTMAX = Row(
        FIRST,
        "1.0.0-beta4",
        "a softmax over one unit",
        "normalizes over the whole batch",
        "gives 1",
        Treatment.FOLLOW_AND_WARN,
    )
    RRELU_CUTOFF = Row(
        "0.7.2",
        "0.7.2",
        "RReLU",
        "is a plain ReLU",
        "is the greater of x and the mean of l and u",
        Treatment.FOLLOW,
    )
    MISALIGNED_MASK = Row(
        "0.8.0",
        "1.0.0-beta",
        "masked global pooling of a shortened sequence",
        "reads the mask out of step, across the examples of the batch",
        "shortens the mask too",
        Treatment.FOLLOW_AND_WARN,
    )
    POOLED_ROWS = Row(
        "0.8.0",
        "1.0.0-beta3",
        "masked global pooling right after FeedForwardToRnnPreProcessor or CnnToRnnPreProcessor",
        "may mix the examples of a batch",
        "treats each example alone",
        Treatment.CORRECT,
    )
    REVERSAL_KEEPS_MASKED = Row(
        "1.0.0-alpha",
        "1.0.0-alpha",
        "ReverseTimeSeriesVertex",
        "leaves masked steps as they are",
        "sets masked steps to 0",
        Treatment.FOLLOW,
    )
    IDLE_RNN_LOSS_SOFTMAX = Row(
        "1.0.0-alpha",
        "1.0.0-beta2",
        "the softmax of RnnLossLayer",
        "does nothing at inference",
        "normalizes the channels",
        Treatment.CORRECT,
    )
    ONE_CLASS_YOLO = Row(
        "1.0.0-alpha",
        "1.0.0-beta4",
        "Yolo2OutputLayer with one class",
        "normalizes the class over all boxes of the batch",
        "gives the class 1",
        Treatment.FOLLOW_AND_WARN,
    )
    SAME_DECONVOLUTION = Row(
        "1.0.0-alpha",
        "1.0.0-beta5",
        "a deconvolution in the Same mode",
        "may misplace its output",
        "centres its output",
        Treatment.CORRECT,
    )
    SPACE_TO_DEPTH = Row(
        "1.0.0-alpha",
        "1.0.0-beta6",
        "SpaceToDepthLayer",
        "may mix the examples of a batch",
        "treats each example alone",
        Treatment.CORRECT,
    )
    UNORDERED_SCALE = Row(
        "1.0.0-beta",
        "1.0.0-beta3",
        "ScaleVertex or ShiftVertex on a sequence or an image",
        "may mix the examples of a batch",
        "treats each example alone",
        Treatment.CORRECT,
    )
    SHUFFLED_SLOPES = Row(
        "1.0.0-beta2",
        "1.0.0-beta3",
        "PReLULayer with slopes along several axes",
        "applies its slopes in a shuffled order",
        "applies each slope at its own position",
        Treatment.FOLLOW,
    )
    UNCENTRED_MASK = Row(
        "1.0.0-beta2",
        "1.0.0-beta4",
        "a strided window in the Same mode",
        "shrinks the mask without padding its start",
        "pads the mask as it pads the data",
        Treatment.FOLLOW,
    )
    LOCAL_BIAS = Row(
        "1.0.0-beta2",
        "1.0.0-beta5",
        "a locally connected layer",
        "repeats its bias along the positions in a batch of several",
        "adds one bias to each channel",
        Treatment.FOLLOW_AND_WARN,
    )
    UNSHRUNK_IMAGE_MASK = Row(
        "1.0.0-beta2",
        LAST,
        "a window over a masked image",
        "does not shrink a mask of width 1 if the batch size equals the output's height",
        "always shrinks the mask",
        Treatment.CORRECT,
    )
    DILATED_SAME_CONVOLUTION = Row(
        "1.0.0-beta4",
        "1.0.0-beta5",
        "a dilated convolution of floats in the Same mode",
        "misplaces its padding under MKL-DNN",
        "pads both sides evenly",
        Treatment.CORRECT,
    )
    UNROUTED_CAPSULES = Row(
        "1.0.0-beta4",
        "1.0.0-beta6",
        "CapsuleLayer",
        "sums the votes without routing them",
        "routes the votes by agreement",
        Treatment.FOLLOW,
    )
    LAST_MASKED_STEP = Row(
        "1.0.0-beta4",
        "1.0.0-beta6",
        "LastTimeStep with MaskZeroLayer",
        "gives 0 for an example that has a masked step",
        "takes the last step that is not masked",
        Treatment.FOLLOW_AND_WARN,
    )
    DILATED_POOLING = Row(
        "1.0.0-beta4",
        "1.0.0-beta7",
        "max or average pooling of floats",
        "ignores its dilation under MKL-DNN",
        "follows its dilation",
        Treatment.CORRECT,
    )
    UNCOUNTED_PADDING = Row(
        "1.0.0-beta4",
        "1.0.0-M1",
        "average pooling that was saved before 1.0.0-beta5",
        "leaves its padding out under MKL-DNN",
        "counts its padding",
        Treatment.FOLLOW_AND_WARN,
    )
    BOOLEAN_MASK = Row(
        "1.0.0-beta4",
        "1.0.0-M2.1",
        "MaskLayer after a MergeVertex of masked sequences or images",
        "reads the merged mask of booleans as floats, and gives arbitrary values",
        "sets masked steps to 0",
        Treatment.CORRECT,
    )
    UNORDERED_SOFTMAX = Row(
        "1.0.0-beta5",
        "1.0.0-beta5",
        "a softmax activation on a sequence or an image",
        "depends on the order of its input in memory",
        "normalizes the last axis",
        Treatment.CORRECT,
    )
    IGNORED_DIVISOR = Row(
        "1.0.0-beta5",
        "1.0.0-M1",
        "average pooling with avgPoolIncludePadInDivisor",
        "leaves its padding out under MKL-DNN",
        "counts its padding",
        Treatment.CORRECT,
    )
    SEQUENCE_BATCH_NORM = Row(
        "1.0.0-beta6",
        "1.0.0-beta7",
        "batch normalization of a sequence",
        "mixes the examples of a batch",
        "treats each example alone",
        Treatment.CORRECT,
    )
    UNSAVED_MERGE_AXIS = Row(
        "1.0.0-beta7",
        "1.0.0-beta7",
        "MergeVertex on channels-last data",
        "merges axis 1 once it has been saved and loaded",
        "merges the channels",
        Treatment.CORRECT,
    )
    POOLED_CHANNELS = Row(
        "1.0.0-beta7",
        "1.0.0-M1.1",
        "1D pooling of channels-last data",
        "also slides along the channels, by its second stride",
        "slides along time alone",
        Treatment.FOLLOW,
    )
    CHANNEL_AS_STATE = Row(
        "1.0.0-beta7",
        LAST,
        "rnnTimeStep of a channels-last SimpleRnn",
        "keeps the last channel as its state, or throws",
        "keeps the last step",
        Treatment.CORRECT,
    )
    UNLOADED_VOLUME_LAYOUT = Row(
        "1.0.0-M1",
        "1.0.0-M1.1",
        "a 3D layer on channels-first data",
        "takes the data as channels-last once it has been saved and loaded",
        "follows the layout in the configuration",
        Treatment.CORRECT,
    )

    def verdict(self, releases: Releases) -> Verdict:
        """For a layer that has the settings which the fault concerns. In doubt, the fault is not followed."""
        row = self.value
        affected = [release for release in releases.running if release in releases_from(row.first, row.last)]
        if not affected:
            return Verdict(followed=False, warning=None)
        named = affected[0] if len(affected) == 1 else f"{affected[0]} to {affected[-1]}"
        fault = f"in DL4J {named}, {row.subject} {row.faulty}"
        if len(affected) < len(releases.running):
            advice = "The file does not record its release; give it with --saved-by."
            return Verdict(followed=False, warning=f"{fault}; the conversion {row.correct}. {advice}")
        if row.treatment is Treatment.CORRECT:
            return Verdict(followed=False, warning=f"{fault}; the conversion {row.correct}")
        warning = f"{fault}, and so does the conversion; otherwise it {row.correct}"
        return Verdict(followed=True, warning=warning if row.treatment is Treatment.FOLLOW_AND_WARN else None)
