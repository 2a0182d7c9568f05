"""Which files of a zip or a folder are the model's own, and which others its user should hear of."""

from __future__ import annotations

import re

# What ModelSerializer, saveWithTrainingConfig and RL4J write. An application attaches its own data under objects/.
_OWN = (
    r"(.*/)?(configuration\.json|(coefficients|normalizer|preprocessor|updater|updaterState|dqn)\.bin|noParams\.marker"
    r"|objects/.+|samediff\.fb|trainingConfig\.json)"
)
# The optimiser's state, and documents.
_INERT = r"(?i)(.*/)?(updater(State)?\.bin|noParams\.marker|(readme|licen[cs]e|notice)(\.\w+)?)"
# A graph names the files that it needs, so the rest of TensorFlow's own files are no loss.
_TENSORFLOW = (
    r"saved_model\.pb(txt)?|(variables|assets|assets\.extra|debug)/.+|(fingerprint|keras_metadata|tfhub_module)\.pb"
    r"|[^/]+\.(meta|index|data-\d{5}-of-\d{5})|checkpoint|graph\.pbtxt|(.*/)?events\.out\.tfevents\..+"
)
_RESULTS = (".onnx", ".onnx.data", ".ort")


def is_own(name: str) -> bool:
    return bool(re.fullmatch(_OWN, name) or re.fullmatch(_TENSORFLOW, name))


def may_matter(name: str) -> bool:
    return not (re.fullmatch(_INERT, name) or re.fullmatch(_TENSORFLOW, name)) and not name.lower().endswith(_RESULTS)
