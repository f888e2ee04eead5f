"""Weighing a network's candidates by how well they go with their neighbours."""

import numpy as np

from zhspell.text.bigrams import Bigrams

_LEAST_FOR_TYPED = 1e-6  # rounding may leave the typed character nothing


def rescore(
    typed: np.ndarray,
    positions: np.ndarray,
    scores: np.ndarray,
    candidates: np.ndarray,
    bigrams: Bigrams,
) -> tuple[np.ndarray, np.ndarray]:
    """A back end's answer at `positions`, given the bigrams. `typed` is (rows, steps).

    A sentence's readings are weighted as wholes, so both halves of a mistyped word rise together.
    """
    shape = (*typed.shape, 1 + scores.shape[1])  # the typed character comes first
    options, chances = np.broadcast_to(typed[..., None], shape).copy(), np.zeros(shape)
    places = np.unravel_index(positions, typed.shape)
    options[*places, 1:], chances[*places, 1:] = candidates, scores.clip(min=0)
    chances[..., 0] = (1 - chances.sum(-1)).clip(min=_LEAST_FOR_TYPED)
    links = np.exp(bigrams.bonus(options[:, :-1, :, None], options[:, 1:, None, :]))
    ahead = _messages(chances, links)
    back = _messages(chances[:, ::-1], links[:, ::-1].mT)[:, ::-1]
    odds = (ahead * chances * back)[places]
    scores = np.where(scores < 0, scores, odds[:, 1:] / odds.sum(1, keepdims=True))
    order = np.argsort(-scores, kind="stable")
    return np.take_along_axis(scores, order, 1), np.take_along_axis(candidates, order, 1)


def _messages(chances: np.ndarray, links: np.ndarray) -> np.ndarray:
    """One half of the forward-backward algorithm: how the steps before it favour each option."""
    messages = np.ones_like(chances)
    for step in range(links.shape[1]):
        passed = np.vecmat(messages[:, step] * chances[:, step], links[:, step])
        messages[:, step + 1] = passed / passed.sum(-1, keepdims=True)
    return messages
