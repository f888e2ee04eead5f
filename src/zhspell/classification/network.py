"""The one network for labelling: an encoder, a pooling and an output layer."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint

from zhspell.classification.card import ModelSettings
from zhspell.classification.preparation import Inputs
from zhspell.networks.encoders import Encoder

_TOKENS_AT_ONCE = 4096
_MANY_LABELS = 100


class Pooled(NamedTuple):
    values: Tensor
    weights: Tensor  # how much each step gave; they add up to 1 for a text


class Pooling(nn.Module):
    """(batch, steps, size) -> (batch, size). The last `backward` features were read in reverse."""

    def __init__(self, kind: str, size: int, backward: int) -> None:
        super().__init__()
        self.kind, self.ahead = kind, size - backward
        if kind == "attention":
            layers = nn.Linear(size, size), nn.Tanh(), nn.Linear(size, 1, bias=False)
            self.score = nn.Sequential(*layers)

    def forward(self, states: Tensor, mask: Tensor) -> Pooled:
        if self.kind in ("mean", "attention"):
            scores = self.score(states).squeeze(-1) if self.kind == "attention" else 0.0
            weights = torch.where(mask, scores, -torch.inf).float().softmax(1)
            return Pooled((weights[..., None] * states).sum(1), weights)
        size = states.shape[-1]
        if self.kind == "max":
            steps = states.detach().masked_fill(~mask[..., None], -torch.inf).max(1).indices
        else:
            is_ahead = torch.arange(size, device=states.device) < self.ahead
            steps = (mask.sum(1, keepdim=True) - 1) * is_ahead
        weights = torch.zeros(mask.shape, device=mask.device)
        weights.scatter_add_(1, steps, weights.new_full(steps.shape, 1 / size))
        return Pooled(states.gather(1, steps[:, None]).squeeze(1), weights)


class Centring(nn.Module):
    """Takes off a running mean, and passes no gradient through the batch's own.

    Without it, hundreds of absent labels all push the features that texts share towards zero.
    """

    mean: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))

    def forward(self, pooled: Tensor) -> Tensor:
        if self.training:
            own = pooled.float().mean(0)
            self.mean = self.mean.lerp(own.detach(), 0.1)
            pooled = pooled - (own - own.detach())
        return pooled - self.mean


class CharacterEncoder(nn.Module):
    """Embeddings of our own, read by convolutions and recurrent layers."""

    room = 0  # it remembers no states

    def __init__(self, tokens: int, settings: ModelSettings) -> None:
        super().__init__()
        assert settings.encoder is not None
        self.words = nn.Embedding(tokens, settings.embedding_size)
        self.words.requires_grad_(not settings.freeze_embeddings)
        self.encoder = Encoder(settings.embedding_size, settings.encoder, dropout=0.0)
        self.output_size = self.encoder.output_size
        self.mix = None
        if settings.mix_embeddings:  # RCNN: each character beside its contexts (Lai et al. 2015)
            self.mix = nn.Linear(self.output_size + settings.embedding_size, self.output_size)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        embedded = self.words(ids)
        states = self.encoder(embedded, mask)
        return states if self.mix is None else self.mix(torch.cat([states, embedded], -1)).tanh()


class TextNetwork(nn.Module):
    """`characters` turns ids and their mask into (pieces, steps, its output_size)."""

    def __init__(self, characters: Any, settings: ModelSettings, labels: int) -> None:
        super().__init__()
        self.characters = characters
        size, encoder = characters.output_size, settings.encoder
        backward = size  # BERT sums a text up at its first token
        if encoder:
            backward = size // 2 if encoder.layers and encoder.bidirectional else 0
        self.pool = Pooling(settings.pooling, size, backward)
        self.sentences = None
        if encoder and settings.hierarchical:
            self.sentences = Encoder(size, encoder, dropout=0.0)
            self.pool_sentences = Pooling(settings.pooling, size, backward)
        # After pooling, where padding cannot reach its statistics.
        self.norm: nn.Module = Centring(size) if labels >= _MANY_LABELS else nn.Identity()
        if settings.batch_norm:
            self.norm = nn.BatchNorm1d(size)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(size, labels)

    def forward(self, inputs: Inputs[Tensor]) -> Pooled:
        """Logits, (texts, labels), and the weight of each step, (pieces, steps)."""
        ids, mask, places, places_mask = inputs
        states = self._encode(ids, mask)
        if self.sentences is None:
            pooled, by_place = self.pool(_rows(states.flatten(0, 1), places), places_mask)
            weights = _spread(by_place, places, mask.numel()).view(mask.shape)
        else:
            sentences, within = self.pool(states, mask)
            states = self.sentences(_rows(sentences, places), places_mask)
            pooled, by_place = self.pool_sentences(states, places_mask)
            weights = within * _spread(by_place, places, len(ids))[:, None]
        pooled = self.norm.train(self.training and len(pooled) > 1)(pooled)  # one has no statistics
        return Pooled(self.output(self.dropout(pooled)).float(), weights)

    def _encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        rows = max(1, _TOKENS_AT_ONCE // ids.shape[1])
        if len(ids) <= rows:
            return self.characters(ids, mask)
        # Computing a long text's pieces again in the backward pass keeps its memory small.
        parts = zip(ids.split(rows), mask.split(rows), strict=True)
        return torch.cat([checkpoint(self.characters, *p, use_reentrant=False) for p in parts])


def _rows(table: Tensor, places: Tensor) -> Tensor:
    return table.index_select(0, places.flatten()).unflatten(0, places.shape)


def _spread(weights: Tensor, places: Tensor, size: int) -> Tensor:
    return weights.new_zeros(size).index_add(0, places.flatten(), weights.detach().flatten())
