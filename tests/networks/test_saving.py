import json
import shutil

import pytest
import torch
import transformers
from support import OPENINGS, pairs, read_json

from zhspell import Corrector, UserError
from zhspell.cli.main import main
from zhspell.networks.backbone import Backbone


@pytest.mark.parametrize("model", ["detector", "bert", "soft_masked"])
def test_a_saved_model_predicts_what_the_trained_one_did(train, model):
    run = train(f"model={model}", "loss=weighted")
    recorded = read_json(run / "validation.json")["sentences"]
    loaded = Corrector.load(run).correct_many(sentence["source"] for sentence in recorded)
    assert any(correction.edits for correction in loaded)
    for before, after in zip(recorded, loaded, strict=True):
        assert after.text == before["text"]
        assert [edit.as_dict() for edit in after.edits] == [
            edit | {"score": pytest.approx(edit["score"], abs=0.01)} for edit in before["edits"]
        ]


def test_checkpoints_open_without_pickle_and_hold_no_optimizer(train):
    for name in ("best", "last"):
        checkpoint = torch.load(train() / "checkpoints" / f"{name}.ckpt", weights_only=True)
        assert checkpoint["state_dict"] and "optimizer_states" not in checkpoint


def newer(file):
    file.write_text(json.dumps(read_json(file) | {"format": 99}))


def truncate(file):
    file.write_bytes(file.read_bytes()[:100])


@pytest.mark.parametrize(
    ("file", "damage", "message"),
    [
        ("zhspell.json", newer, "upgrade zhspell"),
        ("zhspell.json", truncate, "damaged"),
        ("vocabulary.json", truncate, "damaged"),
        ("model.safetensors", truncate, "damaged"),
        ("model.safetensors", lambda file: file.unlink(), "incomplete"),
        ("zhspell.json", lambda file: file.unlink(), "incomplete"),
    ],
)
def test_a_bad_model_folder_gets_one_line(train, tmp_path, file, damage, message):
    folder = shutil.copytree(train() / "model", tmp_path / "model")
    damage(folder / file)
    with pytest.raises(UserError, match=message) as caught:
        Corrector.load(folder)
    assert "\n" not in str(caught.value)


def test_a_mistyped_path_is_not_taken_for_a_name_on_the_hub(tmp_path):
    with pytest.raises(UserError, match="no such model folder"):
        Corrector.load(tmp_path / "missing")


def test_a_backbone_without_its_output_head_is_refused(backbone, tmp_path):
    transformers.AutoModel.from_pretrained(backbone).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(backbone).save_pretrained(tmp_path)
    with pytest.raises(UserError, match="lacks"):
        Backbone.pretrained(str(tmp_path))


def test_an_ensemble_averages_probabilities(train, tmp_path):
    runs = [train(), train("model=bert", "sampling.bootstrap=true")]
    main(["ensemble", *map(str, runs), "-o", str(tmp_path / "bag")])
    text = pairs(OPENINGS)[0][0]
    *members, bag = (Corrector.load(m).correct(text).edits[0] for m in [*runs, tmp_path / "bag"])
    assert members[0].score != members[1].score
    assert bag.score == pytest.approx((members[0].score + members[1].score) / 2, abs=1e-5)


def test_a_detector_and_a_corrector_make_no_ensemble(train, tmp_path, capsys):
    runs = [train(), train("model=detector", "loss=plain")]
    with pytest.raises(SystemExit):
        main(["ensemble", *map(str, runs), "-o", str(tmp_path / "bag")])
    assert "only correctors" in capsys.readouterr().err
