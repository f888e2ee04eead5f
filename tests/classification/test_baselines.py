import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.neural_network import MLPClassifier
from support import OPENINGS, TOPICS, labelled

from zhspell.classification import baseline_fitting
from zhspell.classification.card import ModelSettings
from zhspell.classification.scores import indicators

TEXTS, LABELS = zip(*labelled(OPENINGS), strict=True)


@pytest.mark.parametrize("features", ["tfidf", "lsi"])
@pytest.mark.parametrize(
    ("estimator", "kind"), [("mlp", MLPClassifier), ("boosting", GradientBoostingClassifier)]
)
def test_the_arrays_predict_what_the_estimator_does(features, estimator, kind, monkeypatch):
    made = []
    monkeypatch.setattr(
        baseline_fitting, kind.__name__, lambda *a, **k: made.append(kind(*a, **k)) or made[0]
    )
    truth = indicators(LABELS, list(TOPICS.values()))
    truth[::7] ^= True  # noise, for deep trees
    settings = ModelSettings(estimator=estimator, features=features, topics=8)
    *_, baseline = baseline_fitting.fit_baselines(settings, TEXTS, truth, seed=0)
    table = baseline.vectorizer.transform(TEXTS)
    table = table @ baseline.arrays["topics"] if features == "lsi" else table
    ours = 1 / (1 + np.exp(-baseline.logits([[text] for text in TEXTS])[:, -1]))
    np.testing.assert_allclose(ours, made[0].predict_proba(table)[:, -1], atol=1e-4)


@pytest.mark.parametrize("features", ["tfidf", "lsi"])
@pytest.mark.parametrize("estimator", ["linear", "mlp", "boosting"])
def test_one_label_that_every_text_has_is_learnt(estimator, features):
    settings = ModelSettings(estimator=estimator, features=features, topics=8)
    truth = np.ones((len(TEXTS), 1), bool)
    *_, baseline = baseline_fitting.fit_baselines(settings, TEXTS, truth, seed=0)
    assert (baseline.logits([[text] for text in TEXTS]) > 0).all()
