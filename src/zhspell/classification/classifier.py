"""The Python interface for labelling texts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from zhspell.classification.card import LabelCard
from zhspell.classification.preparation import MAX_TEXT_LENGTH, Pieces, Preparer
from zhspell.errors import UserError, require, require_share
from zhspell.files import staged
from zhspell.networks.folder import WEIGHTS_FILE, find_model
from zhspell.text.chunks import in_chunks

_CHUNK_CHARACTERS = 100_000
_LINEAR_FILE = "linear.safetensors"


class Label(NamedTuple):
    name: str
    score: float


@dataclass(frozen=True)
class Classification:
    text: str
    labels: list[Label]  # the best first

    def as_dict(self) -> dict[str, Any]:
        return {"text": self.text, "labels": [label._asdict() for label in self.labels]}


class Backend(Protocol):
    def logits(self, texts: Sequence[Pieces]) -> np.ndarray: ...

    def save(self, file: Path) -> None: ...


class Classifier:
    """Gives a text each label whose score reaches its threshold; under softmax, the best one."""

    def __init__(self, card: LabelCard, backend: Backend, linear: Backend | None = None) -> None:
        self.card, self.backend, self.linear = card, backend, linear
        self.preparer = Preparer(card)

    @classmethod
    def load(cls, model: str | Path) -> Classifier:
        """Load the folder of a run of `experiment=classify`, or its `model/`."""
        if (folder := find_model(model)) is None:
            raise UserError(f"{model} is not the folder of a run of experiment=classify")
        card = LabelCard.read(folder)
        if card.model.estimator:
            return cls(card, _load_baseline(folder / WEIGHTS_FILE, card))
        from zhspell.classification.network_backend import NetworkBackend

        linear = _load_baseline(folder / _LINEAR_FILE, card) if card.linear_share else None
        return cls(card, NetworkBackend.load(folder / WEIGHTS_FILE, card), linear)

    def save(self, folder: Path) -> None:
        with staged(folder) as draft:
            draft.mkdir()
            self.card.write(draft)
            self.backend.save(draft / WEIGHTS_FILE)
            if self.linear:
                self.linear.save(draft / _LINEAR_FILE)

    @property
    def labels(self) -> list[str]:
        return self.card.labels

    def classify(self, text: str, *, threshold: float | None = None) -> Classification:
        return self.classify_many([text], threshold=threshold)[0]

    def classify_many(
        self, texts: Iterable[str], *, threshold: float | None = None
    ) -> list[Classification]:
        """One answer for each text. `threshold` replaces the model's own, for every label."""
        require_share("the threshold", threshold or 0)
        thresholds = np.array(self.card.thresholds if threshold is None else threshold)
        answers: list[Classification] = []
        for chunk in in_chunks(texts, _CHUNK_CHARACTERS):
            scores = self.scores(chunk)
            offered = scores if threshold is not None else on_offer(scores, self.card.exclusive)
            labels: list[list[Label]] = [[] for _ in chunk]
            has_text = np.array([[bool(text.strip())] for text in chunk])
            rows, columns = np.nonzero((offered >= thresholds) & has_text)
            chosen = zip(scores[rows, columns].tolist(), rows, columns, strict=True)
            for score, row, column in sorted(chosen, reverse=True):
                labels[row].append(Label(self.labels[column], score))
            answers += map(Classification, chunk, labels, strict=True)
        return answers

    def scores(self, texts: Sequence[str]) -> np.ndarray:
        """The probability of each of `labels` for each text, (texts, labels)."""
        for text in texts:
            require(
                len(text) <= MAX_TEXT_LENGTH,
                f"a text may have {MAX_TEXT_LENGTH:,} characters at most: split it",
            )
        if not len(texts):
            return np.zeros((0, len(self.labels)), np.float32)
        pieces = list(map(self.preparer.cut, texts))
        scores = self._probabilities(self.backend.logits(pieces))
        if self.linear is None:
            return scores
        return blend(
            scores, self._probabilities(self.linear.logits(pieces)), self.card.linear_share
        )

    def _probabilities(self, logits: np.ndarray) -> np.ndarray:
        if self.card.exclusive:
            odds = np.exp(logits - logits.max(1, keepdims=True))
            return odds / odds.sum(1, keepdims=True)
        return np.exp(-np.logaddexp(0, -logits))


def blend(network: np.ndarray, linear: np.ndarray, linear_share: float) -> np.ndarray:
    return (1 - linear_share) * network + linear_share * linear


def on_offer(scores: np.ndarray, exclusive: bool) -> np.ndarray:
    """The scores that a threshold may accept: under softmax, -1 for all but the best."""
    if not exclusive:
        return scores
    return np.where(np.arange(scores.shape[1]) == scores.argmax(1)[:, None], scores, -1)


def _load_baseline(file: Path, card: LabelCard) -> Backend:
    from zhspell.classification.baseline import Baseline  # only it waits for scikit-learn

    return Baseline.load(file, card)
