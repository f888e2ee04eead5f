"""The process of each rank in a multi-device run: `python -m zhspell.training.ranks RUN`."""

import sys
from pathlib import Path

from zhspell.errors import plain_failures
from zhspell.training.experiment import run_experiment
from zhspell.training.run_folder import RunFolder

if __name__ == "__main__":
    run = RunFolder(Path(sys.argv[1]))
    with plain_failures():
        run_experiment(run.read_config(), run)
