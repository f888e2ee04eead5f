import subprocess
import sys

import pytest
import yaml
from hydra.core.override_parser.overrides_parser import OverridesParser
from omegaconf import OmegaConf
from support import ROOT, zhspell

from zhspell.tasks import task_part
from zhspell.training.overrides import CONF, SWEEPS, compose, expand_sweep, to_overrides


def settings_of(*arguments):
    config = OmegaConf.to_container(compose(arguments), resolve=True)
    return task_part(config, "Settings").from_config(config)


@pytest.mark.parametrize(
    "choice",
    [
        f"{'experiment=classify ' * (folder != CONF)}{file.parent.name}={file.stem}"
        for folder in (CONF, CONF / "classify")
        for file in sorted(folder.glob("*/*.yaml"))
        if file.parent.name not in ("data", "classify")
    ],
)
def test_every_config_is_valid(choice):
    own_text = ["data.train=own.txt"] if choice == "experiment=domain" else []
    assert settings_of(*choice.split(), *own_text).data.train


@pytest.mark.parametrize(
    "name", ["数据.tsv", "a (1).tsv", "~/x=y.csv", "it's 新.tsv", "C:\\数据\\a.txt"]
)
def test_a_path_arrives_as_typed(name):
    assert settings_of(f"data.train={name}").data.train == name
    assert to_overrides(to_overrides([f"a={name}"], False), False) == to_overrides(
        [f"a={name}"], False
    )


def test_numbers_lists_and_public_names():
    settings = settings_of(
        "threshold=0.3", "lambda=1", "data=cscd_dev,tnews", "data.val=[甲.tsv,乙.tsv]"
    )
    assert (settings.threshold.value, settings.lambda_) == (0.3, 1)
    assert (settings.data.train, settings.data.val) == (["cscd_dev", "tnews"], ["甲.tsv", "乙.tsv"])
    assert settings_of("data=sighan").data.test == "sighan15"


@pytest.mark.parametrize("name", [file.stem for file in sorted(SWEEPS.glob("*.yaml"))])
def test_each_value_of_a_ready_sweep_is_valid(name):
    arguments, found = expand_sweep([f"sweep={name}"])
    assert found
    for override in OverridesParser.create().parse_overrides(to_overrides(arguments, True)):
        if override.is_discrete_sweep():
            for value in override.sweep_string_iterator():
                task = [a for a in arguments if a == "experiment=classify"]
                assert settings_of(*task, f"{override.key_or_group}={value}").sweep is None


def test_a_wandb_agent_can_pass_its_parameters():
    parameters = yaml.safe_load((SWEEPS / "wandb/bayes.yaml").read_bytes())["parameters"]
    firsts = {k: v.get("value") or v.get("min") or v["values"][0] for k, v in parameters.items()}
    settings = settings_of(*(f"{key}={value}" for key, value in firsts.items()), "epochs=None")
    assert (settings.optimizer.lr, settings.epochs) == (3e-5, None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("model=gpt", "Choose from: bert, detector, soft_masked"),
        ("bugdet=5", "bugdet"),
        ("+bugdet=5", "bugdet"),
        ("budget=many", "budget"),
        ("lambda=2", "lambda must be"),
        ("+trainer.limit_test_batches=0", "data.test=null"),
        ("experiment=classify +trainer.fast_dev_run=true", "budget=N"),
        ("threshold=high", "threshold is"),
        ("sweep=loses", "losses"),
        ("seed=0,1", "-m"),
        ("soft_masked", "key=value"),
        ("data=files", "data.train=FILE"),
        ("data=files data.train=missing.tsv", "missing.tsv"),
        ("model.backbone=./missing", "no such model folder"),
        ("model.backbone=nobody/nothing", "cannot load"),
        ("resume=missing", "not a run's folder"),
    ],
)
def test_a_mistake_is_named_in_a_line_or_two(arguments, cause, tmp_path):
    errors = zhspell("train", *arguments.split(), cwd=tmp_path, status=2).errors
    assert cause in errors
    assert len(errors.splitlines()) <= 2


def test_the_script_trains_with_no_library_noise(tiny, tmp_path):
    arguments = [a for a in tiny if not a.startswith(("data", "logger", "budget", "optimizer.lr"))]
    command = [sys.executable, ROOT / "train.py", "loss=weighted", "budget=2000", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    [run] = (tmp_path / "outputs").iterdir()
    assert done.stdout.endswith(f"zhspell correct outputs/{run.name} FILE\n")
    ours = ("train:", "val:", "test:", "Sentences:", "Budget:", "Training:")
    assert [line for line in done.stderr.splitlines() if line and not line.startswith(ours)] == []
