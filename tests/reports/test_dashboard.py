"""Only the building: nothing here may reach a W&B server."""

import re

import pytest
import wandb
from support import read_json

from zhspell.cli.main import main
from zhspell.reports import dashboard
from zhspell.training.loggers import MISTAKES_KEY, PRECISION_RECALL_KEY


def test_it_shows_only_what_runs_log(train):
    # The form in which it would be saved.
    spec = dashboard.build_dashboard("team", "zhspell")._to_model().spec.model_dump_json()
    shown = set(re.findall(r"(?:val|train)/\w+", spec))
    run = train()
    logged = {name for point in read_json(run / "history.json") for name in point}
    assert {"val/detection_f1", "val/correction_f1"} <= shown
    assert shown - logged == {MISTAKES_KEY, f"{PRECISION_RECALL_KEY}_table"}
    assert set(dashboard.SETTINGS) <= read_json(run / "run.json")["settings"].keys()


@pytest.mark.parametrize(
    ("key", "cause"), [(None, "needs a W&B key"), ("0" * 40, "W&B is offline")]
)
def test_one_line_says_why_it_cannot_publish(key, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NETRC", str(tmp_path / "none"))
    found = wandb.Settings(api_key=key, mode="offline")
    monkeypatch.setattr(dashboard, "wandb_settings", lambda: found)
    monkeypatch.delattr(dashboard, "build_dashboard")
    with pytest.raises(SystemExit, match="2"):
        main(["dashboard", "--entity", "team"])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
