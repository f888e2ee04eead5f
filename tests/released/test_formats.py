"""Each folder here holds tiny models that a release saved, and the answers that it gave."""

import shutil
from pathlib import Path

import pytest
from support import read_json, zhspell

from zhspell import Classifier, Corrector


def saved(*kinds):
    folders = [folder for kind in kinds for folder in Path(__file__).parent.glob(f"format*/{kind}")]
    return [pytest.param(f.parent, f.name, id=f"{f.parent.name}-{f.name}") for f in sorted(folders)]


@pytest.mark.parametrize(("folder", "kind"), saved("model", "export"))
def test_a_released_model_gives_the_answers_that_it_gave(folder, kind):
    recorded = read_json(folder / "answers.json")[kind]
    answers = Corrector.load(folder / kind).correct_many(row["source"] for row in recorded)
    assert any(answer.edits for answer in answers)
    assert [answer.text for answer in answers] == [row["text"] for row in recorded]


@pytest.mark.parametrize(("folder", "kind"), saved("blend", "cnn"))
def test_a_released_classifier_gives_the_labels_that_it_gave(folder, kind):
    recorded = read_json(folder / "answers.json")[kind]
    answers = Classifier.load(folder / kind).classify_many(row["text"] for row in recorded)
    assert any(answer.labels for answer in answers)
    given = [sorted(label.name for label in answer.labels) for answer in answers]
    assert given == [row["labels"] for row in recorded]


@pytest.mark.parametrize(("folder", "kind"), saved("interrupted"))
def test_a_released_checkpoint_resumes_with_what_it_had_learnt(folder, kind, tmp_path):
    """It has three steps left, too few to learn from scratch. Its paths were made relative."""
    shutil.copytree(folder / kind, tmp_path, dirs_exist_ok=True)
    zhspell("train", "resume=run", cwd=tmp_path)
    assert read_json(tmp_path / "run/metrics.json")["val/correction_f1"] == 1
