"""Fitting the scikit-learn baselines."""

import warnings
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from zhspell.classification.baseline import Arrays, Baseline, make_vectorizer
from zhspell.classification.card import ModelSettings
from zhspell.errors import UserError

_MOST_NGRAMS = 100_000
_TREES, _DEPTH = 100, 3
_NODES = 2 ** (_DEPTH + 1) - 1


def fit_baselines(
    settings: ModelSettings, texts: Sequence[str], truth: np.ndarray, seed: int
) -> Iterator[Baseline]:
    """One for each setting that is to be tried on validation."""
    warnings.filterwarnings("ignore", category=ConvergenceWarning)
    vectorizer = make_vectorizer(settings, min_df=settings.min_count, max_features=_MOST_NGRAMS)
    try:
        features, shared = vectorizer.fit_transform(texts), {}
    except ValueError:
        raise UserError("no character occurs in enough texts: lower model.min_count") from None
    if settings.features == "lsi":
        svd = TruncatedSVD(min(settings.topics, *features.shape), random_state=seed).fit(features)
        features, shared = svd.transform(features), {"topics": svd.components_.T.copy()}
    fit = {"linear": _linear, "mlp": _mlp, "boosting": _boosting}[str(settings.estimator)]
    # An estimator needs both classes: a blank text stands in where a label is on every text.
    if truth.all(0).any():
        features = features[[*range(len(truth)), 0]]
        features[-1] *= 0
        truth = np.vstack([truth, np.zeros_like(truth[0])])
    for arrays in fit(features, truth, seed):
        yield Baseline(vectorizer, shared | arrays)


def _linear(features: Any, truth: np.ndarray, seed: int) -> Iterator[Arrays]:
    for penalty, weights in product((1, 0.1, 0.01), (None, "balanced")):
        model = LogisticRegression(alpha=penalty, class_weight=weights, solver="newton-cg")
        weight = np.empty((features.shape[1], truth.shape[1]), np.float32)
        bias = np.empty(truth.shape[1], np.float32)
        for label, column in enumerate(truth.T):
            model.fit(features, column)
            weight[:, label], bias[label] = model.coef_[0], model.intercept_[0]
        yield {"weight": weight, "bias": bias}


def _mlp(features: Any, truth: np.ndarray, seed: int) -> Iterator[Arrays]:
    model = MLPClassifier((128,), learning_rate_init=5e-3, random_state=np.random.RandomState(seed))
    for epoch in range(1, 31):
        model.partial_fit(features, truth.squeeze(), classes=range(max(2, truth.shape[1])))
        if epoch % 5 == 0:
            names = "hidden_weight", "weight", "hidden_bias", "bias"
            yield dict(zip(names, map(np.copy, model.coefs_ + model.intercepts_), strict=True))


def _boosting(features: Any, truth: np.ndarray, seed: int) -> Iterator[Arrays]:
    shape = truth.shape[1], _TREES, _NODES
    arrays = {name: np.full(shape, -1) for name in ("feature", "children_left", "children_right")}
    arrays |= {name: np.zeros(shape) for name in ("threshold", "value")}
    model = GradientBoostingClassifier(
        n_estimators=_TREES,
        max_depth=_DEPTH,
        max_features=0.05,
        min_samples_leaf=5,
        random_state=seed,
    )
    for label, column in enumerate(truth.T):
        for index, estimator in enumerate(model.fit(features, column).estimators_[:, 0]):
            for name, array in arrays.items():
                values = getattr(estimator.tree_, name).ravel()
                array[label, index, : len(values)] = values
    arrays["value"] *= model.learning_rate
    yield arrays | {"bias": np.log(truth.sum(0) / (~truth).sum(0))}
