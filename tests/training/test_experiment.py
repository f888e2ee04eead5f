import pytest
from support import read_json


@pytest.mark.parametrize("loss", ["plain", "weighted", "dynamic", "focal"])
@pytest.mark.parametrize("model", ["detector", "bert", "soft_masked"])
def test_every_model_learns_under_every_loss(train, model, loss):
    metrics = read_json(train(f"model={model}", f"loss={loss}") / "metrics.json")
    assert metrics["test/detection_f1" if model == "detector" else "test/correction_f1"] > 0.8
    assert any("correction" in key for key in metrics) == (model != "detector")
    assert all(0 <= value <= 1 for value in metrics.values())
