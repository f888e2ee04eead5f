from math import log

import pytest
import torch

from zhspell.training.losses import Loss, class_weight

# Two wrong input characters and a right one; the model gives the right answers 0.8, 0.2 and 0.4.
WRONG = torch.tensor([True, True, False])
RIGHT_ANSWER = torch.tensor([0.8, 0.2, 0.4])
A, B, C = -log(0.8), -log(0.2), -log(0.4)
WORKED = {
    "plain": (A + B + C) / 3,
    "weighted": (10 * A + 10 * B + C) / 3,
    "dynamic": (A + 10 * B + C) / 3,
    "focal": (0.04 * A + 0.64 * B + 0.36 * C) / 3,
}


@pytest.mark.parametrize("name", WORKED)
def test_worked_example(name):
    loss = Loss(name, weight=10.0)
    p = torch.where(WRONG, RIGHT_ANSWER, 1 - RIGHT_ANSWER)
    logits = torch.stack([RIGHT_ANSWER, 1 - RIGHT_ANSWER], dim=1).log()
    assert loss.binary(p.logit(), WRONG).item() == pytest.approx(WORKED[name])
    labels = torch.zeros(3, dtype=torch.long)
    assert loss.categorical(logits, labels, WRONG).item() == pytest.approx(WORKED[name])


def test_a_batch_with_no_label_costs_nothing():
    assert Loss().binary(torch.zeros(0), torch.zeros(0, dtype=torch.bool)) == 0


def test_class_weight():
    assert [class_weight(10, 160, power) for power in (1, 0.5)] == [16, 4]
    assert class_weight(0, 160, 1) == 1
