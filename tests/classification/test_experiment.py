import ast
import json
import shutil
from random import Random

import pytest
import torch
from support import (
    OPENINGS,
    ROOT,
    SENTENCES,
    TWO_PROCESSES,
    labelled,
    read_json,
    write_labelled,
    zhspell,
)

from zhspell import Classifier, Corrector, UserError

TEST_ROWS = labelled(OPENINGS[8:])
CNN = ("model=cnn", "model.encoder.size=32")


def names(answer):
    return sorted(label.name for label in answer.labels)


@pytest.mark.parametrize(
    "arguments",
    [
        "model=cnn loss=plain noise.drop=0.05 noise.swap=0.05 sampling.over=1 sampling.under=0.5",
        "model=rcnn loss=dynamic model.batch_norm=true threshold=per_label",
        "model=hierarchical loss=weighted model.encoder.size=32",
        "model=bert model.backbone={backbone} model.layers=1 loss=focal",
        "model=bert model.backbone={backbone} model.frozen_share=0.5 model.pooling=attention"
        " epochs=16",
        "model=linear",
        "model=mlp model.features=lsi",
        "model=boosting",
    ],
)
def test_it_learns_and_the_saved_model_gives_the_scored_answers(classify, backbone, arguments):
    run = classify(*arguments.format(backbone=backbone).split())
    metrics = read_json(run / "metrics.json")
    assert min(metrics["test/micro_f1"], metrics["test/macro_f1"]) > 0.9
    saved = read_json(run / "validation.json")["sentences"]
    answers = Classifier.load(run).classify_many(answer["source"] for answer in saved)
    assert list(map(names, answers)) == [answer["output"] for answer in saved]


@pytest.mark.parametrize("model", ["cnn", "linear"])
def test_one_label_on_each_text_takes_softmax(classify, model, tmp_path):
    def single(name, openings):
        rows = [(o + text, [f"class {n}"]) for o in openings for n, text in enumerate(SENTENCES)]
        return f"data.{name}={write_labelled(tmp_path / name, rows)}"

    files = single("train", OPENINGS[:8]), single("val", OPENINGS[8:]), "data.test=null"
    classifier = Classifier.load(classify(f"model={model}", *files, "data.label_separator=;"))
    assert names(classifier.classify(SENTENCES[2])) == ["class 2"]
    assert [len(a.labels) for a in classifier.classify_many(["毫无关系", " "])] == [1, 0]
    assert sum(
        score for _, score in classifier.classify("好", threshold=0).labels
    ) == pytest.approx(1)


def test_the_default_blends_a_network_with_the_linear_model(classify, backbone):
    own = (f"model.backbone={backbone}",)
    texts = [text for text, _ in TEST_ROWS]
    runs = classify(*own), classify("model=bert", *own), classify("model=linear")
    blended, network, linear = (Classifier.load(run).scores(texts) for run in runs)
    assert blended == pytest.approx(2 / 3 * network + 1 / 3 * linear, abs=0.02)
    assert blended != pytest.approx(network, abs=0.02)


def test_hundreds_of_rare_labels_are_learnt(classify, tmp_path):
    rng, words = Random(0), [chr(0x4E00 + n) for n in range(300)]
    chosen = [rng.sample(words[:200], 2) for _ in range(2000)]
    rows = [
        ("".join(rng.sample(labels + rng.sample(words[200:], 4), 6)), labels) for labels in chosen
    ]
    data = f"data.train={write_labelled(tmp_path / 'many.csv', rows)}", "data.val=null"
    run = classify("model=cnn", "model.encoder.convolutions=1", *data, "data.test=null")
    assert read_json(run / "metrics.json")["val/macro_f1"] > 0.9


@pytest.mark.parametrize("model", ["bert", "hierarchical"])
def test_it_trains_and_predicts_in_bf16(classify, backbone, model, monkeypatch):
    options = "model.batch_norm=true", "trainer.precision=bf16-mixed", "epochs=3"
    small = "model.projection=32" if model == "bert" else "model.encoder.size=16"
    run = classify(f"model={model}", f"model.backbone={backbone}", small, *options)
    texts = [text for text, _ in TEST_ROWS]
    scores = []
    for dtype in (torch.float32, torch.bfloat16):
        monkeypatch.setattr("zhspell.networks.precision.fastest_dtype", lambda _, d=dtype: d)
        scores.append(Classifier.load(run).scores(texts))
    assert 0 < abs(scores[0] - scores[1]).max() < 0.1


def test_the_command_answers_each_line_or_row(classify, tmp_path):
    run, texts = classify(*CNN), [text for text, _ in TEST_ROWS]
    answers = Classifier.load(run).classify_many(texts)
    lines = zhspell("classify", run, stdin="\r\n".join(texts)).output.splitlines()
    assert lines == ["\t".join(f"{n} {s:.3f}" for n, s in answer.labels) for answer in answers]
    table = write_labelled(tmp_path / "texts.csv", TEST_ROWS)
    records = list(map(json.loads, zhspell("classify", run, table, "--json").output.splitlines()))
    assert [record["text"] for record in records] == texts
    assert [sorted(x["name"] for x in r["labels"]) for r in records] == list(map(names, answers))
    whole = zhspell("classify", run, "--whole", stdin="\n".join(SENTENCES[:2])).output
    assert whole.count("\n") == 1 and "休闲" in whole and "教育" in whole


def test_a_model_for_the_other_job_or_a_damaged_one_is_named(classify, train, tmp_path):
    with pytest.raises(UserError, match="use `zhspell classify`"):
        Corrector.load(classify(*CNN))
    with pytest.raises(UserError, match="use `zhspell correct`"):
        Classifier.load(train())
    for run in classify(*CNN), classify("model=linear"):
        model = shutil.copytree(run / "model", tmp_path / run.name)
        (model / "model.safetensors").write_bytes(b"broken")
        with pytest.raises(UserError, match="the model is damaged"):
            Classifier.load(model)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("experiment=classify model=soft_masked", "Choose from: bert, bert_linear"),
        ("experiment=classify threshold=max_fpr", "f_beta, per_label"),
        ("experiment=classify model.pooling=sum", "model.pooling is one of"),
        ("data=labelled", "data.train=FILE"),
        ("data=labelled data.train=missing.csv", "missing.csv"),
    ],
)
def test_a_mistake_is_named_in_a_line(arguments, cause, tmp_path):
    [line] = zhspell("train", *arguments.split(), cwd=tmp_path, status=2).errors.splitlines()
    assert cause in line


def test_two_processes_score_every_text_once(table, tmp_path):
    ddp = *TWO_PROCESSES, f"hydra.run.dir={tmp_path}"
    zhspell("train", *table, "model=hierarchical", "model.encoder.size=16", "epochs=2", *ddp)
    answers = read_json(tmp_path / "validation.json")["sentences"]
    assert [(a["source"], a["target"]) for a in answers] == labelled(OPENINGS[6:8])
    predicted = Classifier.load(tmp_path).classify_many(a["source"] for a in answers)
    assert list(map(names, predicted)) == [answer["output"] for answer in answers]


def test_a_sweep_is_reported_with_attention_and_unseen_labels(table, tmp_path, page):
    rows = [(f"{text}<b>", labels) for text, labels in labelled(OPENINGS[6:8])]
    val = write_labelled(tmp_path / "val.csv", [*rows, ("新的", ["<i>new"])])
    sweep = "-m", "model=bilstm,linear", "threshold=0.5,per_label", "sweep=both", "logger=wandb"
    given = [a for a in table if not a.startswith(("logger", "data.val"))]
    done = zhspell("train", *given, *sweep, f"data.val={val}", cwd=tmp_path)
    assert "unseen in training (1), which count as misses: <i>new" in done.errors
    assert done.errors.count("Training:   0%") == 1  # the thresholds share it
    assert len(list(tmp_path.glob("**/offline-run-*/run-*.wandb"))) == 4
    text = zhspell("report", "outputs/both", cwd=tmp_path).output
    assert "mean F1" in text and "bootstrap" in text and text.count("per_label") == 2
    zhspell("report", *tmp_path.glob("outputs/both/bilstm*"), cwd=tmp_path)
    page.goto((tmp_path / "report.html").as_uri())
    assert "unseen" in page.locator("#labels tr", has_text="<i>new").inner_text()
    first = page.locator("#attention dd").first
    assert first.inner_text().endswith("<b>")
    colours = first.locator("span").evaluate_all("s => s.map(e => getComputedStyle(e).background)")
    assert len(set(colours)) > 1


def test_folds_are_pooled_in_the_report(classify):
    from zhspell.reports.comparison import compare

    own = "model=linear", "data.val=null", "data.test=null"
    comparison = compare([classify(*own, f"data.fold={fold}") for fold in (0, 1)])
    assert [len(variant.runs) for variant in comparison.variants] == [2]
    assert not comparison.warnings


def test_spelling_code_does_not_import_this_package():
    package = ROOT / "src" / "zhspell"
    importers = {
        file.relative_to(package).as_posix()
        for file in package.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Import | ast.ImportFrom) and "classification" in ast.unparse(node)
    }
    outside = {name for name in importers if not name.startswith("classification/")}
    assert outside == {"__init__.py", "cli/classify.py"}


def test_a_frozen_backbone_reads_ahead_unless_noise_changes_the_texts(classify, backbone, capsys):
    for noise, reads in (("noise.drop=0", True), ("noise.drop=0.1", False)):
        classify("model=bert", f"model.backbone={backbone}", "epochs=2", noise)
        assert ("Reading: 100%" in capsys.readouterr().err) == reads
