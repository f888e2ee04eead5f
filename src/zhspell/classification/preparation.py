"""From a text to the pieces that a model reads, and from those to arrays. Nothing is cut off."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from zhspell.classification.card import LabelCard
from zhspell.text.characters import BLANK
from zhspell.text.splitting import pieces, sentences
from zhspell.text.terms import TermFinder

MAX_TEXT_LENGTH = 100_000
_LONGEST_SENTENCE = 126
_LONGEST_FOR_BERT = 254

type Pieces = list[str]


class Inputs[Array](NamedTuple):
    """NumPy arrays here; tensors in a network."""

    ids: Array  # (pieces, steps)
    mask: Array  # (pieces, steps): False on padding
    # (texts, places): each text's steps in the flattened ids; if hierarchical, its pieces.
    places: Array
    places_mask: Array


class Preparer:
    def __init__(self, card: LabelCard) -> None:
        self._card = card
        self._stop_words = TermFinder(card.stop_words)
        self._longest = _LONGEST_SENTENCE if card.model.hierarchical else MAX_TEXT_LENGTH
        if card.backbone:
            room = card.backbone.get("max_position_embeddings", 512) - 4
            self._longest = min(_LONGEST_FOR_BERT, room)

    def cut(self, text: str) -> Pieces:
        if spans := self._stop_words.spans(text):
            kept = np.ones(len(text), bool)
            for start, end in spans:
                kept[start:end] = False
            text = "".join(compress(text, kept))
        parts = [text]
        if self._card.model.hierarchical:
            parts = [text[span.start : span.stop] for span in sentences(text)]
        parts = [BLANK.sub("", part) for part in parts]
        return [p[piece] for p in parts if p for piece in pieces(p, self._longest)] or [""]

    def encode(self, texts: Sequence[Pieces]) -> Inputs[np.ndarray]:
        assert self._card.vocabulary is not None
        ids, mask = self._card.vocabulary.encode([piece for text in texts for piece in text])
        if self._card.model.hierarchical:
            sizes, filled = [len(text) for text in texts], np.arange(len(ids))
        else:
            sizes = [sum(len(piece) + 2 for piece in text) for text in texts]
            filled = np.flatnonzero(mask)
        places_mask = np.arange(max(sizes)) < np.array(sizes)[:, None]
        places = np.zeros(places_mask.shape, np.int64)
        places[places_mask] = filled
        return Inputs(ids, mask, places, places_mask)


def lengths_of(texts: Sequence[Pieces]) -> np.ndarray:
    return np.array([sum(map(len, text)) for text in texts], np.int64)
