import pytest
from support import pairs, read_json, write_pairs

from zhspell import Corrector, UserError

TOLD = "model.masking=true_positions", "model.hide=0"


def test_it_mends_errors_that_no_reader_could_find(train, tmp_path):
    """Each source comes once as right and once as wrong, so only the hint tells them apart."""
    rows = [*pairs([""]), *((source, source) for source, target in pairs([""]) if source != target)]
    file = write_pairs(tmp_path / "ambiguous.tsv", rows * 4)
    data = [f"data.{split}={file}" for split in ("train", "val", "test")]
    told, untold = (
        read_json(train(*data, "data.keep_overlap=true", *extra) / "metrics.json")
        for extra in (TOLD, ())
    )
    assert told["test/correction_f1"] > 0.9 > 0.7 > untold["test/correction_f1"]
    assert told["val/true_positions"] == told["test/true_positions"] == 1
    assert "val/true_positions" not in untold


def test_its_model_refuses_to_correct_text(train):
    with pytest.raises(UserError, match="was told where the errors are"):
        Corrector.load(train(*TOLD, "budget=500"))
