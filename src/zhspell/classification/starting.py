"""A network ready to train: its vocabulary, and the weights that it starts from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import nn

from zhspell.classification.card import LabelCard
from zhspell.classification.network import CharacterEncoder, TextNetwork
from zhspell.classification.settings import BACKBONE_EMBEDDINGS
from zhspell.data.reading.decoding import read_lines
from zhspell.errors import UserError, require
from zhspell.text.characters import BLANK
from zhspell.text.script import simplified_form
from zhspell.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from zhspell.networks.backbone import Backbone

_SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
_EMBEDDING_SPREAD = 0.3

type Vectors = dict[str, np.ndarray]


def start_network(
    card: LabelCard, texts: Iterable[str], precision: str
) -> tuple[TextNetwork, LabelCard]:
    """Also gives `card` with what the network adds to it."""
    characters, card = _small_encoder(card, texts) if card.model.encoder else _bert(card, precision)
    return TextNetwork(characters, card.model, len(card.labels)).train(), card


def _bert(card: LabelCard, precision: str) -> tuple[nn.Module, LabelCard]:
    from zhspell.classification.bert import BertEncoder, shared_memory

    backbone = _load_backbone(card.model.backbone)
    memory = shared_memory(card.model.backbone, card.model.layers, precision)
    encoder = BertEncoder(backbone, card.model, memory)
    return encoder, replace(card, vocabulary=backbone.vocabulary, backbone=encoder.trunk.config)


def _small_encoder(card: LabelCard, texts: Iterable[str]) -> tuple[nn.Module, LabelCard]:
    settings = card.model
    counts: Counter[str] = Counter()
    for char, count in Counter(BLANK.sub("", "".join(texts))).items():
        counts[simplified_form(char)] += count
    common = sorted(char for char, count in counts.items() if count >= settings.min_count)
    vocabulary = Vocabulary(_SPECIAL_TOKENS + common, "", *range(len(_SPECIAL_TOKENS)))
    vectors = _pretrained_vectors(settings.embeddings, settings.backbone, common)
    encoder = CharacterEncoder(len(vocabulary.tokens), settings)
    weights = nn.init.normal_(encoder.words.weight, std=_EMBEDDING_SPREAD).data
    if vectors:
        rows = [index for index, token in enumerate(vocabulary.tokens) if token in vectors]
        table = np.stack([vectors[vocabulary.tokens[index]] for index in rows])
        narrowed = _principal_components(table, settings.embedding_size)
        weights[rows, : narrowed.shape[1]] = torch.from_numpy(_EMBEDDING_SPREAD * narrowed)
    return encoder, replace(card, vocabulary=vocabulary)


def _pretrained_vectors(source: str | None, backbone_name: str, wanted: Sequence[str]) -> Vectors:
    if source is None:
        return {}
    if source == BACKBONE_EMBEDDINGS:
        backbone = _load_backbone(backbone_name)
        table = backbone.words.weight.detach().numpy()
        known = dict(zip(backbone.vocabulary.tokens, table, strict=False))
        vectors = {char: known[char] for char in wanted if char in known}
    else:
        vectors = _read_word2vec(source, set(wanted))
    require(len(vectors) > 1, f"model.embeddings={source} has no vectors for these characters")
    return vectors


def _read_word2vec(path: str, wanted: set[str]) -> Vectors:
    vectors: Vectors = {}
    for line, text in read_lines(path):
        if text[:1] in wanted and text[1:2].isspace():
            try:
                vector = np.array(text[2:].split(), np.float32)
            except ValueError:
                raise UserError(f"{path}, line {line}: expected a word, then numbers") from None
            if line == 1 and len(vector) == 1:  # the header: a count, and the width
                continue
            require(
                vector.shape == next(iter(vectors.values()), vector).shape
                and np.isfinite(vector).all(),
                f"{path}, line {line}: a vector of another width, or with a missing number",
            )
            vectors[text[0]] = vector
    return vectors


def _principal_components(table: np.ndarray, size: int) -> np.ndarray:
    """At most `size` of them, with a spread of 1."""
    left, strengths, _ = np.linalg.svd(table - table.mean(0), full_matrices=False)
    components = (left * strengths)[:, :size]
    return components / (components.std() or 1)


def _load_backbone(name: str) -> Backbone:
    from zhspell.networks.backbone import Backbone  # only BERT waits for transformers

    return Backbone.pretrained(name)
