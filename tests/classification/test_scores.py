import numpy as np
import pytest
from sklearn import metrics

from zhspell.classification.scores import Outcome
from zhspell.classification.settings import ThresholdSettings


def test_scores_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    truth = rng.random((300, 6)) < [0.5, 0.2, 0.1, 0.05, 0.02, 0]
    scores = (0.35 * truth + 0.65 * rng.random(truth.shape)).round(1)  # with ties
    outcome = Outcome(scores, truth, exclusive=False, beta=2)
    found = outcome.averages(outcome.thresholds(0.55)) | outcome.ranking_scores()
    for average, kept in (("micro", slice(6)), ("macro", slice(5))):
        options = {"average": average, "beta": 2, "zero_division": 0}
        *rates, _ = metrics.precision_recall_fscore_support(
            truth[:, kept], scores[:, kept] >= 0.55, **options
        )
        area = metrics.roc_auc_score(truth[:, kept], scores[:, kept], average=average)
        names = "precision", "recall", "f_beta", "roc_auc"
        assert [found[f"{average}_{name}"] for name in names] == pytest.approx([*rates, area])
    assert outcome.curve[0.55].items() <= found.items()


def test_a_label_unseen_in_training_is_a_miss():
    outcome = Outcome(np.array([[0.9], [0.1]]), np.eye(2, dtype=bool), exclusive=False, beta=1)
    found = outcome.averages(outcome.thresholds(0.5))
    assert (found["micro_f1"], found["macro_f1"]) == pytest.approx((2 / 3, 1 / 2))
    assert not outcome.given(outcome.thresholds(0))[:, 1].any()


def test_a_label_with_few_examples_keeps_the_shared_threshold():
    truth = np.arange(100)[:, None] < [40, 20, 3]
    scores = np.where(truth, [0.9, 0.2, 0.08], [0.5, 0.1, 0.04])
    outcome = Outcome(scores, truth, exclusive=False, beta=1)
    shared = outcome.shared_threshold(ThresholdSettings())
    common, middling, rare = outcome.choose_thresholds(ThresholdSettings("per_label", 10))
    assert 0.5 < common <= 0.9 and 0.1 < middling <= 0.2 and rare == shared
    assert set(outcome.choose_thresholds(ThresholdSettings(0.3))) == {0.3}
