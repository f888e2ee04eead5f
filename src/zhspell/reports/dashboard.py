"""The W&B dashboard, kept as code."""

import wandb
import wandb_workspaces.reports.v2 as panels
from wandb_workspaces import workspaces

from zhspell.errors import UserError, first_line, require
from zhspell.training.loggers import MISTAKES_KEY, PRECISION_RECALL_KEY, has_key, wandb_settings

SETTINGS = ("model", "loss", "threshold", "lambda", "seed")
# Every model has it, so it is the one score that compares them all.
F1 = "val/detection_f1"
F1_SCORES = (F1, "val/correction_f1")
RUNS_SHOWN = 50


def publish(entity: str | None, project: str) -> str:
    """Save the dashboard as a new view of the project, and give its address."""
    found = wandb_settings()
    require(has_key(found), "publishing needs a W&B key: run `wandb login`, or set WANDB_API_KEY")
    require(found.mode == "online", f"W&B is {found.mode}: to publish, set WANDB_MODE=online")
    try:
        entity = entity or found.entity or wandb.Api().default_entity
        require(entity, "this W&B key has no default entity: name one with --entity")
        return build_dashboard(str(entity), project).save().url
    except Exception as error:  # wandb-workspaces passes on its transport's errors as they come
        raise UserError(f"the dashboard was not published: {first_line(error)}") from error


def build_dashboard(entity: str, project: str) -> workspaces.Workspace:
    sections = {
        "F1 across runs": _f1_across_runs(),
        "Learning curves": [_learning_curve(name) for name in (*F1_SCORES, "train/loss")],
        "Thresholds and mistakes": _thresholds_and_mistakes(),
    }
    return workspaces.Workspace(
        entity=entity,
        project=project,
        name="zhspell: F1 across runs",
        sections=[
            workspaces.Section(name=name, panels=content, is_open=True)
            for name, content in sections.items()
        ],
        settings=workspaces.WorkspaceSettings(max_runs=RUNS_SHOWN),
        runset_settings=workspaces.RunsetSettings(
            order=[workspaces.Ordering(workspaces.Summary(F1), ascending=False)],
            pinned_columns=[
                *(f"config:{name}" for name in SETTINGS),
                *(f"summary:{name}" for name in F1_SCORES),
            ],
        ),
    )


def _f1_across_runs() -> list:
    by_run = [
        panels.BarPlot(title=name, metrics=[name], max_runs_to_show=RUNS_SHOWN)
        for name in F1_SCORES
    ]
    by_setting = [
        panels.BarPlot(
            title=f"{F1} by {name}",
            metrics=[F1],
            groupby=panels.Config(name),
            groupby_aggfunc="mean",
            groupby_rangefunc="stddev",
        )
        for name in SETTINGS
        if name != "seed"
    ]
    axes: list = [*map(panels.Config, SETTINGS), panels.SummaryMetric(F1)]
    columns = [panels.ParallelCoordinatesPlotColumn(axis) for axis in axes]
    return [*by_run, panels.ParallelCoordinatesPlot(columns=columns), *by_setting]


def _learning_curve(name: str) -> panels.LinePlot:
    return panels.LinePlot(title=name, x="characters", y=[name])


def _thresholds_and_mistakes() -> list:
    return [
        panels.CustomChart(
            query={"summaryTable": {"tableKey": f"{PRECISION_RECALL_KEY}_table"}},
            chart_name="wandb/line/v0",
            chart_fields={"x": "recall", "y": "precision"},
            chart_strings={"title": "Precision against recall, on validation"},
        ),
        panels.ScatterPlot(
            title="F1 against the share of clean sentences changed",
            x=panels.SummaryMetric("val/false_positive_rate"),
            y=panels.SummaryMetric(F1),
        ),
        panels.WeavePanelSummaryTable(table_name=MISTAKES_KEY),
    ]
