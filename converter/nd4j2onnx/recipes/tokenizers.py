"""DL4J's DefaultTokenizerFactory, alone and with its two usual preprocessors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from nd4j2onnx.errors import ConversionError
from nd4j2onnx.graph import Value, call_many

_PACKAGE = "org.deeplearning4j.text.tokenization."
_FACTORY = f"{_PACKAGE}tokenizerfactory.DefaultTokenizerFactory"
_WHITE_SPACE = " \t\n\r\f"


@dataclass(frozen=True)
class Tokenizer:
    preprocessor: str | None
    deleted: str = ""
    lowers: bool = False

    def may_give(self, words: Iterable[str]) -> list[bool]:
        """For each word, whether some text has it as a token."""
        absent = frozenset(_WHITE_SPACE + self.deleted)
        return [absent.isdisjoint(word) and (not self.lowers or word == word.lower()) for word in words]

    def tokens(self, text: Value, words: Iterable[str]) -> list[Value]:
        """The tokens, and which entries are tokens. One that is none of `words` may keep capitals."""
        letters = "".join(sorted(set("".join(words)))) if self.lowers else None
        return call_many("dl4j_tokens", 2, text, node="tokens", deleted=self.deleted, letters=letters)


TOKENIZERS = {
    "common": Tokenizer(
        f"{_PACKAGE}tokenizer.preprocessor.CommonPreprocessor", "0123456789.:,\"'()[]|/?!;", lowers=True
    ),
    "whitespace": Tokenizer(None),
    "lowercase": Tokenizer(f"{_PACKAGE}tokenizer.preprocessor.LowCasePreProcessor", lowers=True),
}


def trained_with(configuration: Mapping[str, Any]) -> str | None:
    """The name of the tokenizer that a VectorsConfiguration states."""
    factory, preprocessor = configuration.get("tokenizerFactory"), configuration.get("tokenPreProcessor") or None
    if not factory:
        return None
    for name, tokenizer in TOKENIZERS.items():
        if (factory, preprocessor) == (_FACTORY, tokenizer.preprocessor):
            return name
    other = str(preprocessor if factory == _FACTORY else factory)[:200]
    raise ConversionError(
        f"the vectors were trained with {other}, which does not convert",
        remedy="Keep that step in your application, join its tokens with spaces, and add `tokenizer: whitespace`.",
    )
