"""Weighing a network's candidates by known typos, and by how they go with their neighbours."""

import numpy as np

from zhspell.text.pair_tables import PairTable

_LEAST_FOR_TYPED = 1e-6  # rounding may leave the typed character nothing


def rescore(
    typed: np.ndarray,
    positions: np.ndarray,
    scores: np.ndarray,
    candidates: np.ndarray,
    bigrams: PairTable | None = None,
    typos: PairTable | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """A back end's answer at `positions`, given the tables. `typed` is (rows, steps)."""
    shape = (*typed.shape, 1 + scores.shape[1])  # the typed character comes first
    options, chances = np.broadcast_to(typed[..., None], shape).copy(), np.zeros(shape)
    places = np.unravel_index(positions, typed.shape)
    options[*places, 1:], chances[*places, 1:] = candidates, scores.clip(min=0)
    chances[..., 0] = (1 - chances.sum(-1)).clip(min=_LEAST_FOR_TYPED)
    if typos:
        chances *= np.exp(typos.bonus(options[..., :1], options))
    if bigrams:
        chances *= _fit_with_neighbours(options, chances, bigrams)
    odds = chances[places]
    scores = np.where(scores < 0, scores, odds[:, 1:] / odds.sum(1, keepdims=True))
    order = np.argsort(-scores, kind="stable")
    return np.take_along_axis(scores, order, 1), np.take_along_axis(candidates, order, 1)


def _fit_with_neighbours(
    options: np.ndarray, chances: np.ndarray, bigrams: PairTable
) -> np.ndarray:
    """Readings are weighted as wholes, so both halves of a mistyped word rise together."""
    links = np.exp(bigrams.bonus(options[:, :-1, :, None], options[:, 1:, None, :]))
    return _messages(chances, links) * _messages(chances[:, ::-1], links[:, ::-1].mT)[:, ::-1]


def _messages(chances: np.ndarray, links: np.ndarray) -> np.ndarray:
    """One half of the forward-backward algorithm: how the steps before it favour each option."""
    messages = np.ones_like(chances)
    for step in range(links.shape[1]):
        passed = np.vecmat(messages[:, step] * chances[:, step], links[:, step])
        messages[:, step + 1] = passed / passed.sum(-1, keepdims=True)
    return messages
