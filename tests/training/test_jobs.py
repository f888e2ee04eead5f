"""Sweeps, several processes and crashes, through the real command."""

import signal
import subprocess
import time

import pytest
import torch
import yaml
from support import COMMAND, OPENINGS, TWO_PROCESSES, pairs, read_json, write_pairs, zhspell

from zhspell import UserError
from zhspell.training.callbacks import AtomicCheckpointIO


def finished(sweep):
    return sorted(file.parent for file in sweep.glob("*/metrics.json"))


def test_a_grid_outlives_a_failed_job_and_repeats_nothing(tiny, tmp_path):
    grid = "-m", *tiny, "budget=500", "model=bert,soft_masked", "threshold=f_beta,0.3"
    first = zhspell("train", *grid, "lambda=7,0.5,0.8", cwd=tmp_path, status=2)
    sweep = tmp_path / "outputs" / "sweep-model-threshold-lambda"
    assert "lambda must be a number from 0 to 1" in first.errors
    assert "Traceback" not in first.errors
    # λ means nothing to BERT, and a threshold needs no training of its own.
    assert len(finished(sweep)) == 6
    assert len({(run / "checkpoints/best.ckpt").stat().st_ino for run in finished(sweep)}) == 3
    again = zhspell("train", *grid, "lambda=0.5,0.8", cwd=tmp_path)
    assert again.errors.count("is finished already") == 8
    assert "Training" not in again.errors


def test_a_sweep_runs_again_when_its_data_changes(tiny, tmp_path):
    for count, openings in enumerate([OPENINGS[:2], OPENINGS[:3]], 1):
        data = write_pairs(tmp_path / "train.tsv", pairs(openings))
        zhspell("train", "-m", *tiny, f"data.train={data}", "budget=200", "sweep=s", cwd=tmp_path)
        assert len(finished(tmp_path / "outputs/s")) == count


def test_a_search_maximises_validation_and_resumes_its_study(tiny, tmp_path):
    import optuna

    for _ in range(2):
        zhspell(
            "train", "sweep=search", *tiny, "budget=3000", "hydra.sweeper.n_trials=2", cwd=tmp_path
        )
    sweep = tmp_path / "outputs/search"
    study = optuna.load_study(study_name="search", storage=f"sqlite:///{sweep}/study.db")
    objectives = [read_json(run / "metrics.json")["val/objective"] for run in finished(sweep)]
    assert len(study.trials) == len(objectives) == 4
    assert study.best_value == max(objectives)


@pytest.mark.parametrize("study", [[], ["hydra.sweeper.storage=null"]])
def test_a_search_with_no_good_trial_says_so(tmp_path, study):
    hopeless = "sweep=search", "model.backbone=./missing", "hydra.sweeper.n_trials=1"
    errors = zhspell("train", *hopeless, *study, cwd=tmp_path, status=2).errors
    assert errors.endswith("every trial of the search failed\n")


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_launchers(tiny, tmp_path, launcher):
    sweep = f"hydra/launcher={launcher}", f"hydra.sweep.dir={tmp_path}", "seed=0,1"
    zhspell("train", "-m", *tiny, "budget=200", *sweep)
    assert len(finished(tmp_path)) == 2


def test_two_processes_in_a_sweep_count_as_one_does(tiny, train, tmp_path):
    odd = write_pairs(tmp_path / "odd.tsv", pairs(OPENINGS[6:8])[:23])
    single = write_pairs(tmp_path / "single.tsv", pairs(OPENINGS[8:])[:1])  # one rank gets none
    shared = f"data.val={odd}", f"data.test={single}", "trainer.precision=32"
    ddp = *TWO_PROCESSES, "logger=csv", f"hydra.sweep.dir={tmp_path}"
    models = "model=detector,bert,soft_masked"
    done = zhspell("train", "-m", *tiny, *shared, *ddp, models, "budget=4000", "lambda=1")
    assert done.output.count("Use the model") == 3
    for run in finished(tmp_path):
        assert len(list(run.glob("csv/*/metrics.csv"))) == 1
        model = yaml.safe_load((run / "config.yaml").read_bytes())["model"]["name"]
        alone = train(*shared, f"model={model}", f"init={run}", "budget=0")
        together = read_json(run / "metrics.json")
        assert together["val/detection_f1"] > 0
        assert together == pytest.approx(read_json(alone / "metrics.json"), abs=1e-3)
        assert len(read_json(run / "validation.json")["sentences"]) == 23


def test_two_processes_train_adapters_with_the_true_positions(tiny, tmp_path):
    model = "model.adapter_rank=4", "model.masking=true_positions", "budget=1000"
    zhspell("train", *tiny, *model, *TWO_PROCESSES, f"hydra.run.dir={tmp_path}")
    assert read_json(tmp_path / "metrics.json")["test/true_positions"] == 1


NOISY = "model.dropout=0.1", "data.resynthesize=0.3", "optimizer.sgd_after=0.7", "validations=3"


def interrupt(arguments, folder, number):
    """Send the signal as soon as a checkpoint shows that training is under way."""
    command = [*COMMAND, "train", *arguments, "checkpoint_seconds=0", f"hydra.run.dir={folder}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (folder / "checkpoints/best.ckpt").exists():
            time.sleep(0.005)
        process.send_signal(number)
        errors = process.communicate(timeout=60)[1]  # a child left behind holds the pipe
    assert process.returncode and not (folder / "metrics.json").exists(), errors
    return errors


@pytest.mark.parametrize(
    ("number", "workers"), [(signal.SIGINT, 0), (signal.SIGTERM, 0), (signal.SIGKILL, 1)]
)
def test_a_resumed_run_ends_as_an_unbroken_one(tiny, train, tmp_path, number, workers):
    errors = interrupt([*tiny, *NOISY, f"data.workers={workers}"], tmp_path, number)
    assert ("resume=" in errors) == (number != signal.SIGKILL)
    assert "resume=" in zhspell("train", *tiny, f"hydra.run.dir={tmp_path}", status=2).errors
    zhspell("train", f"resume={tmp_path}")
    unbroken = train(*NOISY)
    for name in ("best", "last"):
        one, other = (torch.load(run / f"checkpoints/{name}.ckpt") for run in (tmp_path, unbroken))
        torch.testing.assert_close(one["state_dict"], other["state_dict"], rtol=0, atol=0)
    assert read_json(tmp_path / "metrics.json") == read_json(unbroken / "metrics.json")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_two_processes_stop_with_the_command_and_resume(tiny, tmp_path, number):
    errors = interrupt([*tiny, *TWO_PROCESSES], tmp_path, number)
    assert ("resume=" in errors) == (number != signal.SIGKILL)
    zhspell("train", f"resume={tmp_path}")
    assert read_json(tmp_path / "history.json")[-1]["characters"] > 8500


def test_a_run_does_not_resume_on_other_data(tiny, tmp_path):
    data = write_pairs(tmp_path / "train.tsv", pairs(OPENINGS[:2]))
    zhspell(
        "train",
        *tiny,
        f"data.train={data}",
        "budget=1",
        "hydra.run.dir=run",
        cwd=tmp_path,
        status=2,
    )
    write_pairs(data, pairs(OPENINGS[:3]))
    assert "train.tsv changed" in zhspell("train", f"resume={tmp_path}/run", status=2).errors


def test_a_finished_run_is_never_overwritten(tiny, train):
    files = {file: file.read_bytes() for file in train().rglob("*") if file.is_file()}
    done = zhspell("train", *tiny, "seed=5", f"hydra.run.dir={train()}", status=2)
    assert "holds a run already" in done.errors
    assert files == {file: file.read_bytes() for file in files}


def test_a_failed_write_leaves_the_checkpoint_before(tmp_path):
    import resource

    io, path = AtomicCheckpointIO(), tmp_path / "last.ckpt"
    io.save_checkpoint({"step": 1}, path)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))  # as a full disk would
    try:
        with pytest.raises(UserError, match="disk full"):
            io.save_checkpoint({"weights": torch.ones(100_000)}, path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert io.load_checkpoint(path) == {"step": 1}
    assert list(tmp_path.iterdir()) == [path]
