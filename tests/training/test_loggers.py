"""Real offline W&B runs, read back from their files; and the other loggers."""

import csv
import json
import os
import signal
import struct
import sys
from types import SimpleNamespace

import pytest
import wandb
from support import SENTENCES, misspell, read_json
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from wandb.proto.wandb_internal_pb2 import Record

from zhspell.cli.main import main
from zhspell.training.callbacks import History
from zhspell.training.loggers import wandb_settings

BLOCK, HEADER = 32768, 7
WHOLE, LAST = 1, 4  # the kinds of chunk that end a record
# So short a run still makes mistakes.
BRIEF = ["budget=1500", "logger=wandb"]


def read_records(file):
    """A `.wandb` file is a LevelDB log: records in chunks, none of which crosses a block."""
    data, at, pending = file.read_bytes(), HEADER, b""
    while at + HEADER <= len(data):
        if (room := BLOCK - at % BLOCK) < HEADER:
            at += room
            continue
        _, size, kind = struct.unpack_from("<IHB", data, at)
        pending += data[at + HEADER : at + HEADER + size]
        at += HEADER + size
        if kind in (WHOLE, LAST):
            yield Record.FromString(pending)
            pending = b""


def as_dict(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


def offline_runs(folder):
    runs = []
    for file in sorted(folder.glob("wandb/offline-run-*/*.wandb")):
        records = list(read_records(file))
        (start,) = [record.run for record in records if record.HasField("run")]
        rows = [as_dict(record.history.item) for record in records if record.HasField("history")]
        latest = {key: value for row in rows for key, value in row.items()}
        run = SimpleNamespace(start=start, records=records, rows=rows, latest=latest)
        run.config, run.files = as_dict(start.config.update), file.parent / "files"
        runs.append(run)
    return runs


def logged_table(run, key):
    return read_json(run.files / run.latest[f"{key}.path"])


def holds_a_sentence(folder):
    content = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
    texts = [text for sentence in SENTENCES for text in (sentence, misspell(sentence))]
    forms = [form for text in texts for form in (text, json.dumps(text).strip('"'))]
    return any(form.encode() in content for form in forms)


def run_train(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", sys.argv[:])
        main(["train", *map(str, arguments)])


@pytest.fixture(scope="module", autouse=True)
def global_folder(tmp_path_factory):
    """Stands in for the folders that W&B keeps in the user's home."""
    folder = tmp_path_factory.mktemp("wandb-home")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DATA", "CACHE", "CONFIG"):
            patch.setenv(f"WANDB_{name}_DIR", str(folder / name.lower()))
        # The system monitor knows a cloud's metadata address, and tests ask nothing of any host.
        patch.setenv("WANDB_X_DISABLE_MACHINE_INFO", "true")
        wandb.teardown()  # so that W&B reads the environment again
        assert wandb_settings().x_disable_machine_info
        yield folder
        wandb.teardown()


@pytest.fixture(scope="module")
def jobs(tiny, tmp_path_factory):
    sweep = tmp_path_factory.mktemp("sweep")
    settings = ["seed=0,1", "threshold=0.3", "lambda=0.5", "sweep=seeds"]
    run_train("-m", *tiny, *BRIEF, *settings, f"hydra.sweep.dir={sweep}")
    folders = [file.parent for file in sweep.glob("*/metrics.json")]
    return sorted(folders, key=lambda folder: read_json(folder / "run.json")["settings"]["seed"])


@pytest.fixture(scope="module")
def sharing(train):
    return train(*BRIEF, "logger.upload_sentences=true")


def test_each_job_is_one_run_in_its_sweeps_group(jobs):
    assert len(jobs) == 2
    for seed, folder in enumerate(jobs):
        (run,) = offline_runs(folder)
        assert run.start.run_id == read_json(folder / "run.json")["id"]
        assert (run.start.run_group, run.start.project) == ("seeds", "zhspell")
        plain = {"model": "soft_masked", "loss": "plain", "threshold": 0.3, "lambda": 0.5}
        assert run.config.items() >= {**plain, "seed": seed}.items()
        assert [r.exit.exit_code for r in run.records if r.HasField("exit")] == [0]


def test_metrics_have_the_names_and_values_of_the_runs_own_files(jobs):
    (run,) = offline_runs(jobs[0])
    metrics = read_json(jobs[0] / "metrics.json")
    assert {name: run.latest[name] for name in metrics} == pytest.approx(metrics)
    history = read_json(jobs[0] / "history.json")
    logged, kept = (
        [(row["characters"], row["train/loss"]) for row in rows if "train/loss" in row]
        for rows in (run.rows, history)
    )
    assert logged == kept != []


def test_the_precision_recall_curve_is_that_of_validation(train):
    folder = train("logger=wandb")
    (run,) = offline_runs(folder)
    table = logged_table(run, "val/precision_recall_table")
    assert table["columns"] == ["threshold", "precision", "recall"]
    curve = read_json(folder / "validation.json")["curve"]
    points = [
        [at["threshold"], at["correction_precision"], at["correction_recall"]] for at in curve
    ]
    assert table["data"] == [point for point in points if point[2]] != []


def test_own_sentences_stay_out_unless_asked_for(jobs, sharing):
    assert read_json(jobs[0] / "metrics.json")["val/correction_f1"] < 1
    assert not any(holds_a_sentence(folder / "wandb") for folder in jobs)
    assert holds_a_sentence(sharing / "wandb")


def test_the_table_of_mistakes(sharing):
    (run,) = offline_runs(sharing)
    table = logged_table(run, "val/mistakes")
    assert table["columns"] == ["source", "target", "output"]
    sentences = read_json(sharing / "validation.json")["sentences"]
    wrong = [[s["source"], s["target"], s["text"]] for s in sentences if s["text"] != s["target"]]
    assert table["data"] == wrong != []


def test_offline_tables_wait_inside_the_runs_folder(jobs, sharing, global_folder):
    for folder in (*jobs, sharing):
        (run,) = offline_runs(folder)
        waiting = [e.local_path for r in run.records for e in r.artifact.manifest.contents]
        assert waiting and all(path.startswith(str(folder)) for path in waiting)
    assert not (global_folder / "data").exists()
    assert not holds_a_sentence(global_folder)
    assert os.environ["WANDB_DATA_DIR"] == str(global_folder / "data")


@pytest.mark.parametrize(
    ("found", "netrc", "mode"),
    [
        ({}, "", "offline"),
        ({"mode": "disabled"}, "", "disabled"),
        ({"api_key": "0" * 40}, "", "online"),
        ({"api_key": "0" * 40, "mode": "offline"}, "", "offline"),
        ({}, f"machine api.wandb.ai login user password {'0' * 40}", "online"),
    ],
)
def test_the_mode_is_offline_without_a_key(found, netrc, mode, tiny, tmp_path, monkeypatch, capsys):
    def refuse(**options):
        raise wandb.Error(f"asked for {options['mode']}")

    (tmp_path / "netrc").write_text(netrc)
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    # With both stood in for, nothing can go online.
    monkeypatch.setattr(wandb, "setup", lambda: SimpleNamespace(settings=wandb.Settings(**found)))
    monkeypatch.setattr(wandb, "init", refuse)
    with pytest.raises(SystemExit, match="2"):
        run_train(*tiny, *BRIEF, f"hydra.run.dir={tmp_path / 'run'}")
    assert f"W&B did not start: asked for {mode}. Set" in capsys.readouterr().err


def csv_values(folder, name):
    files = sorted(folder.glob("csv/*/metrics.csv"))
    rows = [row for file in files for row in csv.DictReader(file.read_text().splitlines())]
    return [float(row[name]) for row in rows if row.get(name)]


def tensorboard_values(folder, name):
    events = EventAccumulator(str(folder / "tensorboard")).Reload()
    return [event.value for event in events.Scalars(name)]


def wandb_values(folder, name):
    runs = offline_runs(folder)
    assert len({run.start.run_id for run in runs}) == 1
    return [row[name] for run in runs for row in run.rows if name in row]


READERS = {"csv": csv_values, "tensorboard": tensorboard_values, "wandb": wandb_values}


@pytest.mark.parametrize("logger", READERS)
def test_a_resumed_run_is_logged_from_start_to_end(logger, tiny, tmp_path, monkeypatch):
    after_step = History.on_train_batch_end

    def interrupt(self, trainer, *args):
        after_step(self, trainer, *args)
        if trainer.global_step == 4:
            signal.raise_signal(signal.SIGINT)

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="130"):
        patch.setattr(History, "on_train_batch_end", interrupt)
        run_train(*tiny, "budget=1500", f"logger={logger}", f"hydra.run.dir={tmp_path}")
    run_train(f"resume={tmp_path}")
    history, metrics = read_json(tmp_path / "history.json"), read_json(tmp_path / "metrics.json")
    losses = [point["train/loss"] for point in history if "train/loss" in point]
    assert READERS[logger](tmp_path, "train/loss") == pytest.approx(losses)
    assert READERS[logger](tmp_path, "test/detection_f1") == pytest.approx(
        [metrics["test/detection_f1"]]
    )
