"""What many tests share besides fixtures."""

import csv
import json
import os
import subprocess
import sys
from itertools import combinations
from pathlib import Path

COMMAND = [sys.executable, "-m", "zhspell"]
ROOT = Path(__file__).parent.parent
TWO_PROCESSES = "trainer=ddp", "trainer.devices=2", "trainer.accelerator=cpu"

SENTENCES = [
    "我们去公园散步。",
    "他在学校等我。",
    "今天天气很好，我很高兴。",
    "请先安装软件再开始工作。",
    "妈妈在厨房做饭。",
    "图书馆明天上午开门。",
]
TYPOS = {"园": "圆", "校": "效", "兴": "心", "安": "按", "做": "作", "馆": "官"}
TOPICS = {"公园": "休闲", "学校": "教育", "软件": "technology"}
OPENINGS = ["", "你看，", "听说", "昨天", "现在", "其实", "所以", "不过", "后来", "当然"]


def misspell(text):
    return text.translate(str.maketrans(TYPOS))


def pairs(openings):
    """Each sentence after each opening, once with its typo and once clean."""
    targets = [opening + sentence for opening in openings for sentence in SENTENCES]
    return [(source, target) for target in targets for source in (misspell(target), target)]


def write_pairs(path, rows):
    path.write_text("".join(f"{source}\t{target}\n" for source, target in rows), encoding="utf-8")
    return path


def labelled(openings):
    """Two sentences after each opening, with the topics that they name."""
    texts = [o + one + other for o in openings for one, other in combinations(SENTENCES, 2)]
    return [
        (text, sorted(topic for word, topic in TOPICS.items() if word in text)) for text in texts
    ]


def write_labelled(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "labels"), *((t, ",".join(ls)) for t, ls in rows)])
    return path


def read_json(path):
    return json.loads(path.read_bytes())


def training_once(common, tmp_path_factory):
    from zhspell.cli.main import main

    runs = {}

    def run(*arguments):
        if arguments not in runs:
            folder, argv = tmp_path_factory.mktemp("run"), sys.argv[:]
            try:
                main(["train", *common, *arguments, f"hydra.run.dir={folder}"])
            finally:
                sys.argv[:] = argv
            runs[arguments] = folder
        return runs[arguments]

    return run


def zhspell(*arguments, stdin=b"", status=0, cwd=None, env=None):
    """Run the real command. Gives `.output` and `.errors` as text, and `.stdout` as bytes."""
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | (env or {}),
        timeout=240,
    )
    done.output, done.errors = done.stdout.decode(errors="replace"), done.stderr.decode()
    assert done.returncode == status, done.errors
    return done
