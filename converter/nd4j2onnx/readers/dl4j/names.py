"""How the releases spelled classes and fields."""

from __future__ import annotations

CONFIGURATION_PACKAGE = "org.deeplearning4j.nn.conf."
_BUILT_IN_PACKAGES = (
    CONFIGURATION_PACKAGE,
    "org.deeplearning4j.nn.layers.util.",
    "org.deeplearning4j.nn.modelimport.keras.preprocessors.",
    "org.deeplearning4j.preprocessors.",
    "org.nd4j.linalg.activations.impl.",
    "org.nd4j.linalg.lossfunctions.impl.",
)

# The wrappers of 1.0.0-alpha and before that are not the name of their class.
_WRAPPERS = {
    "activation": "ActivationLayer",
    "autoEncoder": "AutoEncoder",
    "batchNormalization": "BatchNormalization",
    "convolution": "ConvolutionLayer",
    "convolution1d": "Convolution1DLayer",
    "dense": "DenseLayer",
    "dropout": "DropoutLayer",
    "ElementWiseMult": "ElementWiseMultiplicationLayer",
    "embedding": "EmbeddingLayer",
    "GlobalPooling": "GlobalPoolingLayer",
    "gravesBidirectionalLSTM": "GravesBidirectionalLSTM",
    "gravesLSTM": "GravesLSTM",
    "gru": "GRU",
    "imageLSTM": "ImageLSTM",
    "localResponseNormalization": "LocalResponseNormalization",
    "loss": "LossLayer",
    "output": "OutputLayer",
    "recursiveAutoEncoder": "RecursiveAutoEncoder",
    "rnnoutput": "RnnOutputLayer",
    "subsampling": "SubsamplingLayer",
    "subsampling1d": "Subsampling1DLayer",
    "zeroPadding": "ZeroPaddingLayer",
    "zeroPadding1d": "ZeroPadding1DLayer",
    "binomialSampling": "BinomialSamplingPreProcessor",
    "cnnToFeedForward": "CnnToFeedForwardPreProcessor",
    "cnnToRnn": "CnnToRnnPreProcessor",
    "composableInput": "ComposableInputPreProcessor",
    "feedForwardToCnn": "FeedForwardToCnnPreProcessor",
    "feedForwardToRnn": "FeedForwardToRnnPreProcessor",
    "reshape": "ReshapePreProcessor",
    "rnnToCnn": "RnnToCnnPreProcessor",
    "rnnToFeedForward": "RnnToFeedForwardPreProcessor",
    "unitVariance": "UnitVarianceProcessor",
    "zeroMean": "ZeroMeanPrePreProcessor",
    "zeroMeanAndUnitVariance": "ZeroMeanAndUnitVariancePreProcessor",
}

# The field in which each wrapper holds its layer.
INNER_FIELDS = {
    "Bidirectional": "fwd",
    "FrozenLayer": "layer",
    "FrozenLayerWithBackprop": "underlying",
    "LastTimeStep": "underlying",
    "MaskZeroLayer": "underlying",
    "TimeDistributed": "underlying",
}

_TRAINING = """
    adamMeanDecay adamVarDecay biasInit biasL1 biasL2 biasLearningRate biasUpdater constraints corruptionLevel
    customLossFunction dist distRecurrent dropOut epsilon forgetGateBiasInit gainInit gradientNormalization
    gradientNormalizationThreshold gradientViewArray iDropout iUpdater l1 l1Bias l2 l2Bias learningRate
    learningRateAfter learningRateSchedule legacyBatchScaledL2 lossFn lossFunction lr lrScoreBasedDecay momentum
    momentumAfter momentumSchedule parametersViewArray paramWeightInit pretrain preTrainIterations regularization
    regularizationBias rho rmsDecay sparsity updater visibleBiasInit weightInit weightInitFn weightInitFnRecurrent
    weightInitRecurrent weightNoise
"""
_KERNEL_CHOICE = """
    cudnnAlgoMode cudnnAllowFallback cudnnBwdDataAlgo cudnnBwdFilterAlgo cudnnFwdAlgo helperAllowFallback
"""
# Layers inherit these whether they use them or not, or derive them from their other fields.
_INHERITED = """
    @class activationFn activationFunction convolutionDim defaultValueOverridden defaultValueOverriden layerName
    layerParams nIn nOut timeDistributedFormat vertexParams
"""
# Fields that may go unread, in lower case.
INERT_FIELDS = frozenset((_TRAINING + _KERNEL_CHOICE + _INHERITED).lower().split())


def kind_of_class(name: str) -> str:
    """The simple name of a built-in class. A user's class keeps its package, so that it matches none of them."""
    if name.startswith(_BUILT_IN_PACKAGES):
        return name.rpartition(".")[2]
    return name if "." in name else f".{name}"


def kind_of_wrapper(name: str) -> str:
    return _WRAPPERS.get(name, name)
