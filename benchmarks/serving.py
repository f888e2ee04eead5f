"""How much of `correct_many`'s throughput `zhspell serve` keeps, and whether it answers right.

python benchmarks/serving.py MODEL FILE [--clients 32 --seconds 60]
"""

import asyncio
import json
import re
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from time import perf_counter
from typing import Literal, NamedTuple

import numpy as np

from zhspell import Correction, Corrector, Edit
from zhspell.cli.model_options import MODEL_HELP
from zhspell.data.reading import Reader, Source
from zhspell.errors import UserError, plain_failures

HOST = "127.0.0.1"
MAX_SENTENCES = 2000
LONE_SECONDS = 5
PATIENCE_SECONDS = 60
# Half precision keeps 8 bits of a logit, so the shape of a batch can move a score this far.
ROUNDING = 0.02


class Exchange(NamedTuple):
    sentence: str
    body: bytes  # parsed only afterwards, to leave the cores to the server
    sent: float
    answered: float


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("file", metavar="FILE", help="pairs, or a public set's name")
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()

    rows = islice(Reader(Source(args.file)), MAX_SENTENCES)
    sentences = [row.source or row.target for row in rows]
    corrector = Corrector.load(args.model)
    expected = dict(zip(sentences, corrector.correct_many(sentences), strict=True))
    start = perf_counter()  # on a second pass: a cold one would flatter the server
    corrector.correct_many(sentences)
    batch_rate = sum(map(len, sentences)) / (perf_counter() - start)

    with running_server(args.model) as port:  # the lone client also warms it up
        lone = asyncio.run(run_clients(port, sentences, 1, min(LONE_SECONDS, args.seconds)))
        crowd = asyncio.run(run_clients(port, sentences, args.clients, args.seconds))

    seconds = max(each.answered for each in crowd) - min(each.sent for each in crowd)
    rate = sum(len(each.sentence) for each in crowd) / seconds
    verdicts = Counter(
        judge(each.body, expected[each.sentence], corrector.threshold) for each in lone + crowd
    )
    report = {
        "correct_many": f"{batch_rate:,.0f} characters/s on {len(sentences):,} sentences",
        f"{args.clients} clients": f"{rate:,.0f} characters/s for {seconds:.1f} s",
        "share of batch": f"{rate / batch_rate:.1%}",
        "latency": f"median {latency(crowd, 50)}, 99th percentile {latency(crowd, 99)}",
        "lone client": f"median {latency(lone, 50)}",
        "answers": f"{verdicts.total():,}",
        "within rounding": f"{verdicts['rounding']:,} (a score within {ROUNDING} of the threshold)",
        "wrong": f"{verdicts['wrong']:,}",
    }
    for name, value in report.items():
        print(f"{name:<17}{value}")
    sys.exit(1 if verdicts["wrong"] else 0)


@contextmanager
def running_server(model: str) -> Iterator[int]:
    command = [sys.executable, "-m", "zhspell", "serve", model, "--host", HOST, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            if not (server.stdout and (port := re.search(r":(\d+) ", server.stdout.readline()))):
                raise UserError("the server did not start")
            yield int(port[1])
        finally:
            server.kill()


async def run_clients(
    port: int, sentences: list[str], clients: int, seconds: float
) -> list[Exchange]:
    """Each client sends its next sentence as soon as it has the answer to its last."""
    requests = cycle([(sentence, request_for(sentence)) for sentence in sentences])
    exchanges = []
    deadline = perf_counter() + seconds

    async def client() -> None:
        # Bare streams: an HTTP library would cost as much CPU as the server's own handling.
        reader, writer = await asyncio.open_connection(HOST, port)
        while (sent := perf_counter()) < deadline:
            sentence, request = next(requests)
            writer.write(request)
            head = await reader.readuntil(b"\r\n\r\n")
            length = head.partition(b"content-length:")[2].partition(b"\r")[0]
            body = await reader.readexactly(int(length))
            exchanges.append(Exchange(sentence, body, sent, perf_counter()))
        writer.close()

    async with asyncio.timeout(seconds + PATIENCE_SECONDS):
        await asyncio.gather(*(client() for _ in range(clients)))
    return exchanges


def request_for(sentence: str) -> bytes:
    body = json.dumps({"text": sentence})
    return (
        f"POST /correct HTTP/1.1\r\nHost: {HOST}\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}"
    ).encode()


def judge(
    body: bytes, expected: Correction, threshold: float
) -> Literal["same", "rounding", "wrong"]:
    try:
        record = json.loads(body)
        answer = Correction(expected.source, [Edit(**edit) for edit in record["edits"]])
    except ValueError, KeyError:  # a refusal or a failure
        return "wrong"
    if record != answer.as_dict():
        return "wrong"
    served, batched = (
        {(edit.start, edit.end, edit.source, edit.replacement): edit.score for edit in each.edits}
        for each in (answer, expected)
    )
    disputed = [(served | batched)[edit] for edit in served.keys() ^ batched.keys()]
    if not disputed:
        return "same"
    return "rounding" if all(abs(score - threshold) <= ROUNDING for score in disputed) else "wrong"


def latency(exchanges: list[Exchange], percentile: int) -> str:
    seconds = np.percentile([each.answered - each.sent for each in exchanges], percentile)
    return f"{1000 * seconds:.1f} ms"


if __name__ == "__main__":
    with plain_failures():
        main()
