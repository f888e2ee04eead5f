"""`python train.py model=soft_masked loss=weighted`, the same as `zhspell train …`."""

import sys

from zhspell.cli.main import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
