import pytest
import torch
from safetensors.torch import load_file
from support import OPENINGS, pairs, read_json, write_pairs

from zhspell import Corrector
from zhspell.training.optimization import default_lr
from zhspell.training.overrides import compose


@pytest.mark.parametrize("loss", ["plain", "weighted", "dynamic", "focal"])
@pytest.mark.parametrize("model", ["detector", "bert", "soft_masked"])
def test_every_model_learns_under_every_loss(train, model, loss):
    metrics = read_json(train(f"model={model}", f"loss={loss}") / "metrics.json")
    assert metrics["test/detection_f1" if model == "detector" else "test/correction_f1"] > 0.8
    assert any("correction" in key for key in metrics) == (model != "detector")
    assert all(0 <= value <= 1 for value in metrics.values())


def weights(run, name="last"):
    return torch.load(run / "checkpoints" / f"{name}.ckpt", "cpu")["state_dict"]


def differ(one, other):
    return any(not torch.equal(one[name], other[name]) for name in one)


def test_the_seed_decides_the_result(train):
    assert not differ(weights(train()), weights(train("seed=0", "data.workers=1")))
    assert differ(weights(train()), weights(train("seed=1")))


def test_training_stops_at_the_budget_and_validates_its_last_step(train):
    last = read_json(train("budget=1000", "validations=3") / "history.json")[-1]
    assert 980 < last["characters"] <= 1000
    assert "val/correction_f1" in last


def test_a_fixed_threshold_is_stored_and_no_test_set_gives_no_test_keys(train):
    run = train("threshold=0.315", "lambda=0.5", "data.test=null", "budget=500")
    assert Corrector.load(run).threshold == 0.315
    assert not any(key.startswith("test/") for key in read_json(run / "metrics.json"))


def test_lambda_zero_leaves_the_corrector_untrained(train):
    start, end = weights(train("budget=0")), weights(train("lambda=0", "budget=500"))
    assert torch.equal(start["network.prior.weights"], end["network.prior.weights"])
    assert not torch.equal(start["network.tagger.output.bias"], end["network.tagger.output.bias"])


def test_scores_on_our_own_errors_are_marked(train, capsys):
    synthetic = train("data=text", "data.val=null", "data.test=embedded", "budget=500")
    metrics = read_json(synthetic / "metrics.json")
    assert metrics["val/synthetic_errors"] == metrics["test/model_written"] == 1
    shown = capsys.readouterr().out
    assert "val (on synthetic errors" in shown and "test (on the model-written set" in shown
    assert "val/synthetic_errors" not in read_json(train() / "metrics.json")


def test_training_goes_on_from_a_saved_model(train):
    saved = train("model=soft_masked", "loss=weighted")
    assert weights(saved)["network.logit_shift"] > 0
    assert not differ(weights(saved, "best"), weights(train(f"init={saved}", "budget=0")))


def test_early_stopping(train):
    history = read_json(train("patience=1", "validations=20", "budget=30000") / "history.json")
    assert history[-1]["characters"] < 20000


def test_weight_decay_shrinks_the_weights(train):
    name = "network.tagger.encoder.layers.0.ahead.weight_hh_l0"
    decayed = train("optimizer.weight_decay=5")
    assert weights(decayed)[name].norm() < weights(train())[name].norm() / 2


def test_sgd_takes_over_from_adam(train):
    standing_still = "optimizer.sgd_after=0.5", "optimizer.sgd_lr_factor=0", "validations=2"
    run = train(*standing_still, "budget=2000")
    moving = train("optimizer.sgd_after=0.5", "validations=2", "budget=2000")
    halfway, end = (p for p in read_json(run / "history.json") if "val/correction_f1" in p)
    assert halfway | {"characters": 0} == end | {"characters": 0}
    assert differ(weights(run), weights(moving))


def test_a_loss_that_is_not_a_number_stops_the_run(train, capsys):
    with pytest.raises(SystemExit):
        train("optimizer.lr=1e30", "optimizer.clip_norm=0")
    assert "the loss is nan" in capsys.readouterr().err


def test_the_hardest_clean_sentences_are_chosen_by_a_model(train):
    chosen = train("sampling.clean=0.2", f"sampling.hardest_by={train()}", "budget=500")
    assert differ(weights(chosen), weights(train("sampling.clean=0.2", "budget=500")))


def test_rows_that_are_not_used_whole_are_listed_by_line(train, tmp_path):
    rows = [*pairs(OPENINGS[:2]), ("我去公散步", "我去公园散步"), ("我们", ""), ("wjfi", "wifi")]
    run = train(f"data.train={write_pairs(tmp_path / '训练 (1),${x}.tsv', rows)}", "budget=500")
    listed = [line.split("\t")[1:3] for line in (run / "skipped.tsv").read_text().splitlines()]
    assert sorted(listed[1:]) == [
        ["25", "missing or extra characters"],
        ["26", "no target"],
        ["27", "no Han characters"],
    ]


def test_a_longer_run_takes_a_lower_learning_rate_within_limits():
    rates = [default_lr(characters) for characters in (0, 250_000, 1_000_000, 10**9)]
    assert rates == pytest.approx([1.5e-4, 6.6e-5, 3.3e-5, 2e-5])


@pytest.mark.parametrize("precision", ["32-true", "bf16-mixed"])
def test_a_model_trained_through_adapters_is_saved_as_any_other(train, precision):
    adapted = "model.adapter_rank=8", "optimizer.lr=3e-3", "budget=15000"
    run = train(*adapted, f"trainer.precision={precision}")
    assert any(name.endswith("adapter_out") and w.any() for name, w in weights(run).items())
    assert read_json(run / "metrics.json")["val/correction_f1"] > 0.8
    trained = read_json(run / "validation.json")["sentences"]
    saved = Corrector.load(run).correct_many(row["source"] for row in trained)
    assert [answer.text for answer in saved] == [row["text"] for row in trained]


def test_frozen_weights_train_in_bf16_and_are_saved_in_fp32(train):
    run = train("model.frozen_share=0.5", "budget=1000", "trainer.precision=bf16-mixed")
    types = {
        part: {w.dtype for name, w in weights(run).items() if part in name and w.ndim == 2}
        for part in (".layer.0.", ".layer.1.")
    }
    assert types == {".layer.0.": {torch.bfloat16}, ".layer.1.": {torch.float32}}
    saved = load_file(run / "model/model.safetensors").values()
    assert {w.dtype for w in saved if w.is_floating_point()} == {torch.float32}


@pytest.mark.parametrize(
    ("arguments", "beta"),
    [([], 0.5), (["beta=1"], 1), (["data=sighan"], 1), (["experiment=full"], 1)],
)
def test_the_threshold_leans_to_precision_on_the_embedded_set_alone(arguments, beta):
    assert compose(arguments).threshold.beta == beta
