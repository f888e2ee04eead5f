import sys

import pytest
from support import OPENINGS, labelled, write_labelled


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
        "trainer.accelerator=cpu",
        "logger=none",
        "epochs=8",
    ]


@pytest.fixture(scope="session")
def classify(table, tmp_path_factory):
    """Train in this process, once for each set of arguments; gives the folder."""
    from zhspell.cli.main import main

    runs = {}

    def run(*arguments):
        if arguments not in runs:
            folder, argv = tmp_path_factory.mktemp("run"), sys.argv[:]
            try:
                main(["train", *table, *arguments, f"hydra.run.dir={folder}"])
            finally:
                sys.argv[:] = argv
            runs[arguments] = folder
        return runs[arguments]

    return run
