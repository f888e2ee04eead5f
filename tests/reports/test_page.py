from contextlib import contextmanager

from support import read_json, zhspell

from zhspell.cli.main import main

SCRIPT = "<script>document.title='ran'</script>"


@contextmanager
def opened(page, file):
    """Show the page, which must load nothing else and raise no error."""
    requests, errors = [], []
    listeners = {
        "request": lambda request: requests.append(request.url),
        "console": lambda message: errors.append(message.text),
        "pageerror": lambda error: errors.append(error),
    }
    for event, listener in listeners.items():
        page.on(event, listener)
    page.goto(file.as_uri())
    yield
    for event, listener in listeners.items():
        page.remove_listener(event, listener)
    assert (requests, errors) == ([file.as_uri()], [])


def report(folder):
    main(["report", str(folder), "-o", str(folder / "report.html")])
    return folder / "report.html"


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_real_runs_are_reported_without_torch(train, page, tmp_path):
    runs = [train(), train("model=bert"), train("model=detector", "loss=weighted")]
    done = zhspell("report", *runs, cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.split("|")[-1].strip() for line in done.errors.splitlines()}
    assert "jinja2" in imported and not imported & {"torch", "pytorch_lightning", "wandb"}
    assert done.output.splitlines()[3].split()[:4] == ["#", "model", "loss", "runs"]
    f1 = sorted((read_json(run / "metrics.json")["val/detection_f1"] for run in runs), reverse=True)
    with opened(page, tmp_path / "report.html"):
        assert texts(page, "td.ranking") == [f"{100 * value:.2f}" for value in f1]
        assert "paired bootstrap interval" in page.inner_text("#lead")
        for section in ("#learning", "#thresholds"):
            assert page.locator(f"{section} polyline").count() == 2 * len(runs)


def test_markup_shows_as_text(write_run, sweep, page):
    write_run(
        settings={"data.val": "<b>.tsv"}, rows=[(f"{SCRIPT}心", f"{SCRIPT}兴", f"{SCRIPT}心")]
    )
    write_run(settings={"data.val": "a.tsv"})
    with opened(page, report(sweep)):
        assert texts(page, "dd.input") == [f"{SCRIPT}心"]
        assert "<b>.tsv" in texts(page, "#ranking td")
        assert page.title() == "zhspell report" and not page.locator("script").count()


def test_mistakes_are_marked_and_confusions_counted(write_run, page):
    rows = [("高心", "高兴", "高兴"), ("学效", "学校", "学习"), ("你好", "你好", "您好")]
    rows += [("公圆", "公园", "公圆")] * 2 + [("好好好", "好好", "好好好")]
    with opened(page, report(write_run(rows=rows, metrics={"val/model_written": 1}))):
        assert texts(page, "summary") == [
            "Missed 3 sentences",
            "False alarm 1 sentence",
            "Changed, but not made right 1 sentence",
        ]
        assert "".join(texts(page, "mark")) == "圆园圆园您效校习"
        assert texts(page, "#confusions tbody tr") == ["圆 园 missed 2", "效 校 习 1", "你 你 您 1"]
        assert all(text.endswith("†") for text in texts(page, "td.ranking, #thresholds figcaption"))
    with opened(page, report(write_run(settings={"model": "detector"}, rows=rows))):
        assert texts(page, "#confusions tbody tr") == ["圆 园 missed 2", "你 你 flagged 1"]
