"""One model for many requests: all that arrives while it is busy forms its next batch."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice

from zhspell.inference.scanning import Scan
from zhspell.text.chunks import CHUNK_CHARACTERS


class QueueFull(Exception):
    """Too much text is waiting already."""


@dataclass
class _Job[Answer]:
    texts: Sequence[str]
    finish: Callable[[list[Scan]], Answer]
    size: int


class Batcher[Answer]:
    """The queue belongs to the event loop, so it needs no lock; only `_work` runs in the thread."""

    def __init__(self, scan: Callable[[list[str]], list[Scan]], max_queue: int) -> None:
        self.waiting_characters = 0
        self._scan = scan
        self._max_queue = max_queue
        self._queue: dict[asyncio.Future[Answer], _Job[Answer]] = {}
        self._thread = ThreadPoolExecutor(1, "model")
        self._draining: asyncio.Task[None] | None = None

    def submit(
        self, texts: Sequence[str], finish: Callable[[list[Scan]], Answer]
    ) -> asyncio.Future[Answer]:
        """What `finish` makes of the texts' scans. Cancelling it takes them off the queue."""
        if self.waiting_characters >= self._max_queue:
            raise QueueFull
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        answer.add_done_callback(self._dequeue)
        self._queue[answer] = job = _Job(texts, finish, sum(len(text) + 1 for text in texts))
        self.waiting_characters += job.size
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return answer

    def _dequeue(self, answer: asyncio.Future[Answer]) -> None:
        if job := self._queue.pop(answer, None):
            self.waiting_characters -= job.size

    async def _drain(self) -> None:
        while batch := self._next_batch():
            outcomes = await asyncio.wrap_future(self._thread.submit(self._work, [*batch.values()]))
            for answer, outcome in zip(batch, outcomes, strict=True):
                if answer.cancelled():
                    continue
                if isinstance(outcome, Exception):
                    answer.set_exception(outcome)
                else:
                    answer.set_result(outcome)

    def _next_batch(self) -> dict[asyncio.Future[Answer], _Job[Answer]]:
        """The oldest jobs that fit in one chunk, or the oldest alone if it is larger."""
        batch: dict[asyncio.Future[Answer], _Job[Answer]] = {}
        size = 0
        for answer, job in list(self._queue.items()):
            size += job.size
            if batch and size > CHUNK_CHARACTERS:
                break
            batch[answer] = job
            self._dequeue(answer)
        return batch

    def _work(self, jobs: list[_Job[Answer]]) -> list[Answer | Exception]:
        try:
            scans = iter(self._scan([text for job in jobs for text in job.texts]))
            return [job.finish(list(islice(scans, len(job.texts)))) for job in jobs]
        except Exception as error:
            if len(jobs) == 1:
                return [error]
        # Run each alone, so that only the one at fault fails.
        return [outcome for job in jobs for outcome in self._work([job])]
