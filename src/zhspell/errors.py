"""The one exception that users are meant to see, and how it is raised and shown."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

INTERRUPTED_STATUS = 130


class UserError(Exception):
    """Bad input. The message names the cause and the way out; commands print it alone."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


def require_share(name: str, value: float) -> None:
    require(0 <= value <= 1, f"{name} must be a number from 0 to 1, not {value}")


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        require(find_spec(module), f"this needs {module}: install zhspell with its [{extra}] extra")


def first_line(error: BaseException) -> str:
    """The gist of a library's error, for a message of ours."""
    return str(error).strip().partition("\n")[0] or type(error).__name__


@contextmanager
def plain_failures() -> Iterator[None]:
    """End a process with a message and a status, where a traceback would not help its user."""
    try:
        yield
    except BrokenPipeError:
        # The reader (`head`, say) has all it wants; keep the exit from flushing again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(0)
    except (UserError, OSError) as error:
        print(f"zhspell: {error}", file=sys.stderr)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED_STATUS)
