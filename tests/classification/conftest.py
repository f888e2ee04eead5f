import pytest
from support import OPENINGS, labelled, training_once, write_labelled


@pytest.fixture(scope="session")
def table(tmp_path_factory):
    """Arguments for a run on texts whose labels follow from `support.TOPICS`."""
    folder = tmp_path_factory.mktemp("labelled")
    splits = {"train": OPENINGS[:6], "val": OPENINGS[6:8], "test": OPENINGS[8:]}
    files = {s: write_labelled(folder / f"{s}.csv", labelled(o)) for s, o in splits.items()}
    return [
        "experiment=classify",
        "data=labelled",
        *(f"data.{split}={file}" for split, file in files.items()),
        "data.batch_tokens=512",
        "optimizer.lr=1e-2",
        "optimizer.backbone_lr=1e-2",
        "logger=none",
        "epochs=8",
    ]


@pytest.fixture(scope="session")
def classify(table, tmp_path_factory):
    return training_once(table, tmp_path_factory)
