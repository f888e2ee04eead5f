import json
import os
from pathlib import Path

import pytest
from support import OPENINGS, pairs, read_json, write_pairs, zhspell

GOLD = [("高心", "高兴"), ("学效", "学校"), ("少字", "少了字"), ("公圆", "公园"), ("你好", "你好")]
OUTPUTS = ["高兴", "学习", "少字", "公圆", "您好"]


def scores(*arguments):
    return json.loads(zhspell(*arguments, "--json").output)


@pytest.fixture
def gold(tmp_path):
    return write_pairs(tmp_path / "gold.tsv", GOLD)


@pytest.mark.parametrize("form", ["lines", "windows", "pairs", "json"])
def test_score_reads_any_form_of_predictions(gold, tmp_path, form):
    rows = [(source, output) for (source, _), output in zip(GOLD, OUTPUTS, strict=True)]
    content = {
        "lines": "\n".join(OUTPUTS),
        "windows": "\ufeff" + "\r\n".join(OUTPUTS) + "\r\n\r\n",
        "pairs": "\n".join(map("\t".join, rows)),
        "json": "\n".join(json.dumps({"source": s, "text": o, "edits": []}) for s, o in rows),
    }[form]
    (tmp_path / "out.txt").write_bytes(content.encode())
    done = zhspell("score", gold, tmp_path / "out.txt", "--json")
    assert json.loads(done.output)["correction_f1"] == pytest.approx(1 / 3)
    assert "4 pairs scored; 1 left out (unequal length: 1)" in done.errors


def test_only_the_gold_decides_what_is_left_out(gold, tmp_path):
    output = tmp_path / "out.txt"
    output.write_text("高兴\n学校\n少字\n公园了\n\n", encoding="utf-8")
    result = scores("score", gold, output)
    assert (result["correction_recall"], result["false_positive_rate"]) == (2 / 3, 1)
    assert scores("score", gold, output, "--unequal-as-misses")["correction_recall"] == 2 / 4
    output.write_text("高兴\n学校\n", encoding="utf-8")
    assert "2 predictions for 5 gold rows" in zhspell("score", gold, output, status=2).errors


@pytest.mark.parametrize("model", ["detector", "bert"])
def test_evaluate_and_score_agree_with_the_run(train, tmp_path, model):
    run, rows = train(f"model={model}", "loss=plain"), pairs(OPENINGS[8:])
    gold = write_pairs(tmp_path / "test.tsv", rows)
    metrics = read_json(run / "metrics.json")
    expected = {key[5:]: value for key, value in metrics.items() if key.startswith("test/")}
    assert scores("evaluate", run, gold) == pytest.approx(expected)
    sources = "\n".join(source for source, _ in rows)
    (tmp_path / "out").write_bytes(zhspell("correct", run, "--json", stdin=sources).stdout)
    assert scores("score", gold, tmp_path / "out").items() <= expected.items()


def test_several_sets_get_their_mean(exported, gold, tmp_path):
    other = write_pairs(tmp_path / "other.tsv", pairs([""]))
    one, two, mean = (
        s["correction_f1"] for s in scores("evaluate", exported, gold, other).values()
    )
    assert mean == (one + two) / 2 and one != two


@pytest.mark.public_data
@pytest.mark.parametrize(
    "stem", ["clp14csc_release1.1/Tool/CLP14_Toy", "sighan8csc_release1.0/Tool/SIGHAN15_Toy"]
)
def test_the_official_scorers_figures(stem):
    stem = Path(os.environ["ZHSPELL_DATA"], "sighan_official", stem)
    result = scores("score", f"{stem}_Truth.txt", f"{stem}_Result.txt")
    assert result["false_positive_rate"] == pytest.approx(1 / 3)
    published = {
        "detection": [6 / 10, 4 / 5, 4 / 7, 2 / 3],
        "correction": [5 / 10, 3 / 4, 3 / 7, 6 / 11],
    }
    for task, figures in published.items():
        names = [f"official_{task}_{name}" for name in ("accuracy", "precision", "recall", "f1")]
        assert [result[name] for name in names] == pytest.approx(figures)
