import json
import os
import subprocess
import sys

import pytest

from zhspell.cli.main import main
from zhspell.data.reading import Reader, Source

SENTENCES = ["我们现在去公园散步。", "=他在学校的图书馆里看书。", "今天的天气非常好。"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clean.txt").write_text("\n".join(SENTENCES), encoding="utf-8")
    pairs = "原句,正确句\n我们现在去公圆散步。,我们现在去公园散步。\n在学效。,在学校。\n半行\n"
    (tmp_path / "pairs.csv").write_text(pairs, encoding="gbk")
    (tmp_path / "bert").mkdir()
    (tmp_path / "bert/vocab.txt").write_text("\n".join(set(pairs) - {"散"}), encoding="utf-8")


@pytest.fixture
def data(capsys):
    def data(arguments):
        main(["data", *arguments.split()])
        return capsys.readouterr()

    return data


def test_check_as_json_imports_no_torch_and_needs_no_locale():
    script = "import sys, zhspell.cli.main as m; m.main(); assert 'torch' not in sys.modules"
    arguments = "data check pairs.csv --json --backbone bert --against clean.txt"
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments.split()],
        env={**os.environ, "PYTHONIOENCODING": "ascii", "PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        check=True,
    )
    report = json.loads(result.stdout)
    assert (report["pairs"], report["encoding"]) == (2, "gb18030")
    assert report["missing_characters"] == {"散": 1}
    assert report["overlaps"][0]["rows_here"] == 1
    assert report["skipped"] == [{"file": "pairs.csv", "line": 4, "reason": "too few columns"}]


def test_check_goes_on_without_a_vocabulary(data):
    out, err = data("check pairs.csv --backbone .")
    assert "vocab.txt" in err
    assert all(text in out for text in ("gb18030", "圆→园 1", "pairs.csv:4: too few columns"))


def test_check_of_clean_text(data, capsys):
    with pytest.raises(SystemExit):
        data("check clean.txt --backbone bert")
    assert "--clean" in capsys.readouterr().err
    assert "3 usable clean sentences" in data("check clean.txt --clean --backbone bert").out


def test_synthesize_is_seeded(data):
    first, again, other = (data(f"synthesize clean.txt --seed {seed}").out for seed in (1, 1, 2))
    assert first == again != other
    assert [line.split("\t")[1] for line in first.splitlines()] == SENTENCES


def test_synthesize_from_a_confusion_table(data, tmp_path):
    (tmp_path / "table.txt").write_text("在:再\n", encoding="utf-8")
    data("synthesize clean.txt --confusions table.txt --clean-share 0 -o out.xlsx")
    expected = [(text.replace("在", "再"), text) for text in SENTENCES]
    assert [row[2:] for row in Reader(Source("out.xlsx"))] == expected


@pytest.mark.parametrize(
    ("options", "message"), [("-o ./clean.txt", "is an input"), ("--error-rate 5", "0 to 1")]
)
def test_synthesize_refuses(data, capsys, tmp_path, options, message):
    with pytest.raises(SystemExit):
        data(f"synthesize clean.txt {options}")
    assert message in capsys.readouterr().err
    assert (tmp_path / "clean.txt").read_text(encoding="utf-8") == "\n".join(SENTENCES)
