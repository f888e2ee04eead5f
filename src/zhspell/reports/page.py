"""The report as one HTML file, which holds no script and loads nothing."""

from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from zhspell.reports.axes import Axis
from zhspell.reports.charts import learning_curves, threshold_curves
from zhspell.reports.comparison import Comparison
from zhspell.reports.table import score_columns


def write_page(comparison: Comparison, destination: Path) -> None:
    package, _, section = comparison.focus.template.partition("/")
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(f"zhspell.{name}") for name in ("reports", package)]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    f1 = [100 * value for v in comparison.variants for value in v.values(comparison.metric)]
    page = templates.get_template("report.html").render(
        comparison=comparison,
        section=section,
        columns=score_columns(comparison),
        f1_axis=Axis.linear(f1),
        learning_curves=learning_curves(comparison),
        threshold_curves=threshold_curves(comparison),
        **comparison.focus.details(comparison.best_run),
    )
    destination.parent.mkdir(parents=True, exist_ok=True)
    destination.write_text(page, encoding="utf-8", errors="replace")
