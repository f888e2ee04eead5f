"""A network as a back end for classifying, and its weights on disk."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_model
from torch import nn

from zhspell.classification.card import LabelCard
from zhspell.classification.network import CharacterEncoder, Pooled, TextNetwork
from zhspell.classification.preparation import Inputs, Pieces, Preparer, lengths_of
from zhspell.data.grouping import group_by_length
from zhspell.networks.folder import reading
from zhspell.networks.precision import predicting_in, to_fastest
from zhspell.networks.weights import save_weights

_BATCH_TOKENS = {"bert": 1024, "small": 4096}


class NetworkBackend:
    def __init__(self, network: TextNetwork, card: LabelCard, dtype: torch.dtype) -> None:
        self.network, self.dtype = network, dtype
        self._card, self._preparer = card, Preparer(card)

    @classmethod
    def load(cls, file: Path, card: LabelCard) -> NetworkBackend:
        with reading(file):
            network = TextNetwork(_blank_encoder(card), card.model, len(card.labels)).eval()
            load_model(network, file)
        return cls(network, card, to_fastest(network))

    def save(self, file: Path) -> None:
        save_weights(self.network, file)

    def logits(self, texts: Sequence[Pieces]) -> np.ndarray:
        logits = np.empty((len(texts), len(self._card.labels)), np.float32)
        tokens = _BATCH_TOKENS["bert" if self._card.backbone else "small"]
        for group in group_by_length(np.arange(len(texts)), lengths_of(texts), tokens, 0.25):
            logits[group] = self._read([texts[index] for index in group]).values.cpu().numpy()
        return logits

    def attention(self, text: Pieces) -> list[float]:
        """The pooling's weight on each character."""
        rows = zip(text, self._read([text]).weights.tolist(), strict=True)
        return [weight for piece, row in rows for weight in row[1 : len(piece) + 1]]

    def run(self, inputs: Inputs[np.ndarray]) -> Pooled:
        device = self.network.output.weight.device
        with predicting_in(device, self.dtype):
            return self.network(Inputs(*(torch.from_numpy(x).to(device) for x in inputs)))

    def _read(self, texts: Sequence[Pieces]) -> Pooled:
        return self.run(self._preparer.encode(texts))


def _blank_encoder(card: LabelCard) -> nn.Module:
    assert card.vocabulary is not None
    if not card.backbone:
        return CharacterEncoder(len(card.vocabulary.tokens), card.model)
    from zhspell.classification.bert import BertEncoder  # only BERT waits for transformers
    from zhspell.networks.backbone import Backbone

    return BertEncoder(Backbone.blank(card.backbone, card.vocabulary), card.model)
