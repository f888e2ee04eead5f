import pytest

from zhspell.errors import UserError
from zhspell.reports.comparison import compare
from zhspell.reports.differences import _defaults
from zhspell.reports.table import as_text


def labels(*folders):
    return [variant.label for variant in compare(folders).variants]


def test_seeds_are_pooled_and_the_test_set_does_not_rank(write_run, sweep):
    write_run(20, {"loss": "focal"}, metrics={"test/correction_f1": 0.99})
    for seed, mended in enumerate((30, 60)):  # F1 of 2/3 and of 1
        write_run(mended, {"seed": seed}, metrics={"test/correction_f1": 0.1})
    rows = [" ".join(line.split()) for line in as_text(compare([sweep])).splitlines()]
    assert rows[3:6] == [
        "# loss runs correction F1 precision recall FPR threshold correction F1",
        "1 plain 2 83.33 ± 23.57 100.00 75.00 0.00 0.50 10.00 ± 0.00",
        "2 focal 1 50.00 100.00 33.33 0.00 0.50 99.00",
    ]


def test_a_detector_makes_the_ranking_one_of_detection(write_run, sweep):
    write_run(metrics={"val/detection_f1": 0.2, "val/correction_f1": 0.2})
    write_run(0, {"model": "soft_masked"}, metrics={"val/detection_f1": 0.9})
    assert labels(sweep) == ["model=bert", "model=soft_masked"]
    write_run(20, {"model": "detector"})
    assert labels(sweep) == ["model=soft_masked", "model=detector", "model=bert"]
    assert "Ranked by detection F1" in as_text(compare([sweep]))


def test_a_setting_that_differs_by_choice_is_shown(write_run, sweep):
    write_run(60, {"optimizer.lr": 0.5, "data.train": "/data/a.tsv"})
    write_run(40, {"optimizer.lr": 0.25, "data.train": "/data/b.tsv", "model": "soft_masked"})
    assert labels(sweep) == [
        "model=bert optimizer.lr=0.5 data.train=a.tsv",
        "model=soft_masked optimizer.lr=0.25 data.train=b.tsv",
    ]


def test_a_models_own_default_is_no_difference(write_run, sweep):
    for model in ("bert", "detector"):
        budget = _defaults((f"model={model}", "loss=plain"))["budget"]
        write_run(0, {"model": model, "budget": budget})
    assert labels(sweep) == ["model=bert", "model=detector"]


def test_runs_on_a_file_that_changed_are_not_pooled(write_run, sweep):
    write_run(checksum="before")
    write_run(settings={"seed": 1}, checksum="after")
    assert len(set(labels(sweep))) == 2


def test_the_interval_is_paired(write_run):
    best, close, far, same = (write_run(n, {"budget": i}) for i, n in enumerate((40, 38, 10, 40)))
    assert compare([best, same]).lead == (0, 0, 0)
    narrow, wide = compare([best, close]).lead, compare([best, far]).lead
    assert narrow.low == 0 < narrow.observed < narrow.high and "within" in narrow.in_words(
        "sentence"
    )
    assert wide.observed == pytest.approx(4 / 5 - 2 / 7)
    assert 0 < wide.low < wide.observed < wide.high and "more than" in wide.in_words("sentence")


def test_different_validation_sets_get_no_interval(write_run, sweep):
    write_run(20)
    write_run(settings={"loss": "focal"}, rows=[("高心", "高兴", "高兴")])
    text = as_text(compare([sweep]))
    assert "different validation sets" in text and "bootstrap" not in text


def test_caveats_follow_their_scores(write_run, sweep):
    marks = {"val/synthetic_errors": 1, "test/model_written": 1, "test/correction_f1": 0.25}
    write_run(60, metrics=marks)
    text = as_text(compare([sweep]))
    assert "100.00‡" in text and "‡ Scored on synthetic errors" in text
    assert "25.00†" in text and "† Scored on the model-written set" in text


def test_unfinished_runs_are_named_and_a_run_counts_once(write_run, sweep):
    finished, unfinished = write_run(), write_run()
    (unfinished / "metrics.json").unlink()
    comparison = compare([sweep, finished])
    assert [run.path for variant in comparison.variants for run in variant.runs] == [finished]
    assert f"Left out: {unfinished} is unfinished." in as_text(comparison)


def test_bad_input_is_named(write_run, tmp_path):
    with pytest.raises(UserError, match="nowhere does not exist"):
        compare([tmp_path / "nowhere"])
    with pytest.raises(UserError, match="holds no run"):
        compare([tmp_path])
    damaged = write_run()
    (damaged / "history.json").write_text("[")
    with pytest.raises(UserError, match=f"cannot read the run in {damaged}"):
        compare([damaged])
