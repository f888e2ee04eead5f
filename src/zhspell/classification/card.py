"""What a labelling model is made of, and what it needs besides its weights. Free of torch."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from zhspell.errors import require, require_share
from zhspell.networks.folder import reading_card, write_card
from zhspell.networks.settings import EncoderSettings
from zhspell.text.vocabulary import Vocabulary

TASK = "classify"


@dataclass
class ModelSettings:
    """conf/classify explains each setting."""

    name: str = "bert"
    output: str = "auto"
    min_count: int = 2
    # A network: BERT where there is no encoder.
    encoder: EncoderSettings | None = None
    pooling: str = "max"
    hierarchical: bool = False
    mix_embeddings: bool = False
    batch_norm: bool = False
    dropout: float = 0.0
    embeddings: str | None = None
    embedding_size: int = 128
    freeze_embeddings: bool = False
    backbone: str = "google-bert/bert-base-chinese"
    layers: int | None = None
    frozen_share: float = 0.0
    projection: int = 256
    with_linear: bool = False
    # A baseline, where there is an estimator.
    estimator: str | None = None
    features: str = "tfidf"
    ngrams: int = 2
    topics: int = 300

    def __post_init__(self) -> None:
        choices = {
            "output": ("auto", "sigmoid", "softmax"),
            "pooling": ("last", "max", "mean", "attention"),
            "estimator": ("linear", "mlp", "boosting"),
            "features": ("tfidf", "lsi"),
        }
        for key, allowed in choices.items():
            value = getattr(self, key)
            require(
                value in (None, *allowed),
                f"model.{key} is one of {', '.join(allowed)}, not {value}",
            )
        for key in ("dropout", "frozen_share"):
            require_share(f"model.{key}", getattr(self, key))
        for key in ("min_count", "embedding_size", "layers", "projection", "ngrams", "topics"):
            value = getattr(self, key)
            require(value is None or value > 0, f"model.{key} must be above 0")
        require(self.encoder or not self.hierarchical, "model.hierarchical needs a model.encoder")


@dataclass
class LabelCard:
    model: ModelSettings
    labels: list[str]
    exclusive: bool  # each text has exactly one label, by softmax
    stop_words: list[str]
    thresholds: list[float]  # of each label
    vocabulary: Vocabulary | None = None  # a baseline has none
    backbone: dict[str, Any] = field(default_factory=dict)  # the Hugging Face config, for BERT
    linear_share: float = 0.0  # of each score, where the linear baseline joins a network

    def write(self, folder: Path) -> None:
        write_card(folder, {"task": TASK, **asdict(self)})

    @classmethod
    def read(cls, folder: Path) -> LabelCard:
        with reading_card(folder, TASK) as fields:
            model = fields.pop("model")
            del fields["task"]
            encoder = model["encoder"] and EncoderSettings(**model["encoder"])
            card = cls(ModelSettings(**model | {"encoder": encoder}), **fields)
            if len(card.thresholds) != len(card.labels):
                raise ValueError("the labels and their thresholds differ in number")
            return card
