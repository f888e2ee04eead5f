"""The process of each rank in a multi-device run: `python -m zhspell.training.ranks RUN`."""

import os
import sys
from pathlib import Path
from threading import Thread

from zhspell.errors import plain_failures
from zhspell.tasks import task_part
from zhspell.training.run_folder import RunFolder


def _end_with_the_command() -> None:
    """Every rank inherits the command's pipe, which closes even if the command is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


if __name__ == "__main__":
    Thread(target=_end_with_the_command, daemon=True).start()
    run = RunFolder(Path(sys.argv[1]))
    with plain_failures():
        config = run.read_config()
        task_part(config, "run_experiment")(config, run)
