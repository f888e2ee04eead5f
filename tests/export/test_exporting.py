import shutil
import subprocess
import sys

import numpy as np
import onnx
import pytest
from support import OPENINGS, pairs

from zhspell import Corrector, UserError
from zhspell.export import exporting
from zhspell.export.exporting import export

TEXTS = [source for source, _ in pairs(OPENINGS[8:])] + ["我", "今天天气很好" * 20]


def scores(scans):
    return np.concatenate([scan.scores[:, 0] for scan in scans])


@pytest.mark.parametrize("quantized", [True, False])
@pytest.mark.parametrize(
    "arguments",
    [
        ("model=detector", "loss=plain"),
        ("model=detector", "encoder=cnn_lstm"),
        ("model=bert", "loss=plain"),
        ("model=soft_masked", "loss=weighted"),
    ],
)
def test_an_export_makes_the_same_edits_in_any_batch(train, tmp_path, arguments, quantized):
    export(train(*arguments), tmp_path / "out", quantized)
    original, exported = (Corrector.load(model) for model in (train(*arguments), tmp_path / "out"))
    before, after = ([c.marked for c in m.correct_many(TEXTS[:-2])] for m in (original, exported))
    assert before == after != TEXTS[:-2]
    alone = scores(exported.scan([text])[0] for text in TEXTS)
    assert scores(exported.scan(TEXTS)) == pytest.approx(alone, abs=2e-3)


def test_no_two_products_overflow_the_16_bits_that_older_cpus_add_them_in(exported):
    tensors = map(onnx.numpy_helper.to_array, onnx.load(exported / "model.onnx").graph.initializer)
    weights = [tensor.astype(int) for tensor in tensors if tensor.dtype == np.int8]
    assert 30_000 < max(255 * np.abs(w[0::2] + w[1::2]).max() for w in weights) < 2**15


def test_a_hugging_face_folder_exports(backbone, tmp_path):
    assert export(backbone, tmp_path / "out").score_difference < 0.01
    assert len(Corrector.load(tmp_path / "out", threshold=0).correct("公圆").edits) == 2


def test_an_export_that_differs_from_its_model_is_not_saved(train, tmp_path, monkeypatch):
    def ruin(graph, _):
        for name, value in graph.constants.items():
            if value.dtype == np.float32 and value.ndim == 2:
                graph.constants[name] = -value

    monkeypatch.setattr(exporting, "quantize", ruin)
    with pytest.raises(UserError, match="not saved"):
        export(train(), tmp_path / "out")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("file", ["model.onnx", "model.onnx.data"])
def test_a_damaged_export_gets_one_line(exported, tmp_path, file):
    damaged = shutil.copytree(exported, tmp_path / "out") / file
    damaged.write_bytes(damaged.read_bytes()[:500])
    with pytest.raises(UserError, match="damaged"):
        Corrector.load(damaged.parent)


def test_correcting_imports_only_what_it_needs(exported, train):
    script = "import sys, zhspell; zhspell.Corrector.load(sys.argv[1]); print(*sys.modules)"
    for model, unwanted in (exported, {"torch", "transformers"}), (train(), set()):
        loaded = subprocess.check_output([sys.executable, "-c", script, model], text=True).split()
        assert not {"pytorch_lightning", "hydra", *unwanted}.intersection(loaded)
