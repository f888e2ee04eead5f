import pytest
from support import SENTENCES, misspell

from zhspell.evaluation.counts import changes_between, count, scores, total
from zhspell.files import write_json
from zhspell.text.edits import Correction, Edit

PAIRS = [(source, text) for text in SENTENCES for source in (misspell(text), text)] * 5


@pytest.fixture
def sweep(tmp_path):
    return tmp_path / "sweep"


@pytest.fixture
def write_run(sweep):
    """Write a finished run into `sweep`, with results that the test chooses.

    It mends the first `mended` pairs, unless `rows` gives each source, target and output.
    """

    def write(mended=0, settings=(), rows=None, metrics=(), checksum="0"):
        settings = {"seed": 0, "model": "bert", "loss": "plain", **dict(settings)}
        corrects = settings["model"] != "detector"
        rows = rows or [(s, t, t if i < mended else s) for i, (s, t) in enumerate(PAIRS)]
        sentences, counts = [], []
        for source, target, output in rows:
            made = {i: c if corrects else None for i, c in changes_between(source, output).items()}
            edits = [Edit(i, i + 1, source[i], new, 0.9) for i, new in made.items()]
            sentences.append({**Correction(source, edits).as_dict(), "target": target})
            counts.append(count(changes_between(source, target), made, len(source)))
        found = {**scores(total(counts), corrects), "threshold": 0.5}
        on_validation = {f"val/{name}": value for name, value in found.items()}
        files = {
            "run": {"settings": settings, "checksums": {"pairs.tsv": checksum}},
            "metrics": on_validation | dict(metrics),
            "history": [{"characters": 100, "train/loss": 0.0, **on_validation}],
            "validation": {"curve": [found], "sentences": sentences},
        }
        folder = sweep / f"run{len(list(sweep.glob('*')))}"
        for name, content in files.items():
            write_json(folder / f"{name}.json", content)
        return folder

    return write
