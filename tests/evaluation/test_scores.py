import numpy as np
import pytest
import torch
from torchmetrics.functional.classification import binary_auroc, binary_average_precision

from zhspell.evaluation.counts import changes_between, count, scores, total
from zhspell.evaluation.metrics import SpellingScores
from zhspell.evaluation.ranking import ranking_scores, score_histogram
from zhspell.evaluation.thresholds import ThresholdSettings
from zhspell.text.edits import Correction, Edit

ROWS = [
    ("高心", "高兴", "高兴"),
    ("学效", "学校", "学习"),
    ("公圆", "公园", "公圆"),
    ("你好", "你好", "您好"),
]


def score(rows):
    return scores(total(count(changes_between(s, t), changes_between(s, o), 2) for s, t, o in rows))


def test_the_two_conventions():
    result = score(ROWS)
    assert result["correction_f1"] == pytest.approx(1 / 3)
    assert result["official_correction_f1"] == pytest.approx(0.4)
    assert result["detection_f1"] == pytest.approx(2 / 3)
    assert result["correction_accuracy"] == 1 / 4
    assert result["char_correction_accuracy"] == 5 / 8
    assert result["char_detection_accuracy"] == 6 / 8
    assert result["false_positive_rate"] == 1


def test_a_copying_model_scores_zero():
    result = score([(source, target, source) for source, target, _ in ROWS])
    assert {value for name, value in result.items() if name.endswith("f1")} == {0}


def test_an_output_of_another_length_is_wrong():
    result = score([("高心", "高兴", "高兴啊"), ("你好", "你好", "你")])
    assert (result["detection_f1"], result["false_positive_rate"]) == (0, 1)


@pytest.fixture
def curve():
    """Right edits score 0.9, 0.5 and 0.2; false alarms score 0.6, 0.4 and 0.3."""
    metric = SpellingScores([0.2, 0.3, 0.4, 0.5, 0.6, 0.9], corrects=True)
    for target, values in ("兴", [0.9, 0.5, 0.2]), ("心", [0.6, 0.4, 0.3]):
        for value in values:
            proposal = Correction("心", [Edit(0, 1, "心", "兴", value)])
            metric.update(proposal, target, np.array([value]))
    return metric.compute()


def test_an_edit_is_made_when_its_score_reaches_the_threshold(curve):
    assert [round(3 * at["correction_recall"]) for at in curve.values()] == [3, 2, 2, 2, 1, 1]


@pytest.mark.parametrize(
    ("settings", "threshold"),
    [
        ({"beta": 3.0}, 0.2),
        ({"beta": 0.3}, 0.9),
        ({"value": "max_fpr", "max_fpr": 0.34}, 0.5),
        ({"value": "max_fpr", "max_fpr": 0.0}, 0.9),
        ({"value": 0.37}, 0.37),
    ],
)
def test_threshold_rules(curve, settings, threshold):
    assert ThresholdSettings(**settings).choose(curve) == threshold


def test_ranking_scores_agree_with_exact_ones():
    rng = np.random.default_rng(0)
    wrong = rng.random(3000) < 0.05
    values = 1 / (1 + np.exp(-rng.normal(-8 + 6 * wrong, 3)))
    target = "".join("兴" if flag else "心" for flag in wrong)
    ours = ranking_scores(score_histogram("心" * len(target), target, values))
    arguments = torch.tensor(values), torch.tensor(wrong).long()
    exact = [binary_auroc(*arguments).item(), binary_average_precision(*arguments).item()]
    assert list(ours.values()) == pytest.approx(exact, abs=0.002)
