"""The report as one HTML file, which holds no script and loads nothing."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from zhspell.reports.axes import Axis
from zhspell.reports.charts import learning_curves, threshold_curves
from zhspell.reports.comparison import Comparison
from zhspell.reports.mistakes import confusions, mistakes_by_kind
from zhspell.reports.table import score_columns

CONFUSIONS_SHOWN = 15
MISTAKES_SHOWN = 100  # of each kind


def write_page(comparison: Comparison, destination: Path) -> None:
    templates = Environment(
        loader=PackageLoader("zhspell.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    f1 = [100 * value for v in comparison.variants for value in v.values(comparison.metric)]
    page = templates.get_template("report.html").render(
        comparison=comparison,
        columns=score_columns(comparison),
        f1_axis=Axis.linear(f1),
        learning_curves=learning_curves(comparison),
        threshold_curves=threshold_curves(comparison),
        confusions=confusions(comparison.best_run).most_common(CONFUSIONS_SHOWN),
        mistakes=mistakes_by_kind(comparison.best_run),
        mistakes_shown=MISTAKES_SHOWN,
    )
    destination.parent.mkdir(parents=True, exist_ok=True)
    destination.write_text(page, encoding="utf-8", errors="replace")
