import json
import subprocess
import sys

import pytest
from support import COMMAND, misspell, zhspell

from zhspell.cli.main import COMMANDS

RIGHT = "我们去公园散步。 Ab\r\n\r\n他在学校等我。\r😀\n妈妈在厨房做饭。"
TYPED = misspell(RIGHT)


def test_a_pipe_comes_back_byte_for_byte_but_for_its_errors(train):
    assert zhspell("correct", train(), stdin=TYPED).stdout == RIGHT.encode()


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
        ("gb18030", ""),
    ],
)
def test_a_file_keeps_its_encoding(exported, tmp_path, encoding, mark):
    file = tmp_path / "text.txt"
    file.write_bytes((mark + TYPED).encode(encoding))
    assert zhspell("correct", exported, file).stdout == (mark + RIGHT).encode(encoding)
    lines = zhspell("correct", exported, "--check", file, status=1).output.splitlines()
    assert [line.rsplit(" ", 1)[0] for line in lines] == [
        f"{file}:1:5: 圆 → 园",
        f"{file}:3:4: 效 → 校",
        f"{file}:5:6: 作 → 做",
    ]
    file.chmod(0o640)
    zhspell("correct", exported, file, "--in-place")
    assert file.read_bytes() == (mark + RIGHT).encode(encoding)
    assert file.stat().st_mode & 0o777 == 0o640
    assert zhspell("correct", exported, "--check", file).output == ""


def test_json_has_a_line_for_each_line(exported):
    output = zhspell("correct", exported, "--json", stdin=TYPED).output
    records = list(map(json.loads, output.splitlines()))
    assert [record["text"] for record in records] == RIGHT.splitlines()
    edit = {"start": 4, "end": 5, "source": "圆", "replacement": "园"}
    assert records[0]["edits"] == [edit | {"score": pytest.approx(1, abs=0.2)}]


def test_a_line_is_answered_before_the_next_is_sent(exported):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen([*COMMAND, "correct", exported, "--diff"], **pipes) as process:
        print("他在学效等我。", file=process.stdin, flush=True)
        assert process.stdout.readline() == "他在学【效→校】等我。\n"


def test_a_detector_never_hands_the_text_back_as_clean(train):
    output = zhspell(
        "correct", train("model=detector", "loss=plain"), stdin="他在学效等我。"
    ).output
    assert output == "他在学【效】等我。"


def test_lists_of_terms_as_windows_saves_them(exported, tmp_path):
    (tmp_path / "keep.txt").write_text("公圆\r\n\r\n", encoding="utf-8-sig")
    (tmp_path / "swap.txt").write_text("妈妈\t母亲大人\r\n", encoding="utf-16")
    options = "--protect", "keep.txt", "--replace", "swap.txt"
    output = zhspell("correct", exported, *options, stdin=TYPED, cwd=tmp_path).output
    assert output == RIGHT.replace("公园", "公圆").replace("妈妈", "母亲大人")


def test_a_failure_in_place_leaves_the_file(exported, tmp_path):
    file, content = tmp_path / "text.txt", (TYPED * 2000).encode() + b"\xff"
    file.write_bytes(content)
    assert "--encoding" in zhspell("correct", exported, file, "--in-place", status=2).errors
    assert file.read_bytes() == content and list(tmp_path.iterdir()) == [file]


def test_help_imports_nothing_heavy():
    script = (
        "import sys, importlib\n"
        "for name in sys.argv[1:]: importlib.import_module('zhspell.cli.' + name)\n"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, *COMMANDS], text=True).split()
    assert not {"torch", "transformers", "hydra", "pyarrow", "wandb"}.intersection(loaded)
