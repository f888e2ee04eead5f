"""What the benchmarks of commands share."""

import os
import subprocess
import sys
import time

ZHSPELL = [sys.executable, "-m", "zhspell"]


def seconds(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def watch(command, stdin=subprocess.DEVNULL):
    """Run a command: its output, seconds to its first line and to its end, and its peak MB."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    )
    process.stdout.readline()
    first = time.perf_counter() - start
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return output, first, time.perf_counter() - start, usage.ru_maxrss / 1024


def show(name, figures):
    print(
        f"{name:<28}" + "  ".join(f"{key} {value:,.5g}" for key, value in figures.items()),
        flush=True,
    )
