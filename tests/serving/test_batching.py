import asyncio
import threading

from zhspell.serving.batching import Batcher
from zhspell.text.chunks import CHUNK_CHARACTERS


def run_behind_a_busy_model(requests, cancel=()):
    """Gives each request's outcome, and the batches that followed the one in progress."""
    batches, busy, free = [], threading.Event(), threading.Event()

    def scan(texts):
        batches.append(texts)
        busy.set()
        free.wait(30)
        if "bad" in texts:
            raise ValueError("bad")
        return [text.upper() for text in texts]

    async def run():
        batcher = Batcher(scan, max_queue=10**6)
        answers = [batcher.submit(["first"], list)]
        await asyncio.to_thread(busy.wait, 30)
        answers += [batcher.submit(texts, list) for texts in requests]
        for index in cancel:
            answers[index].cancel()
        free.set()
        outcomes = await asyncio.gather(*answers, return_exceptions=True)
        assert batcher.waiting_characters == 0
        return outcomes[1:]

    return asyncio.run(run()), batches[1:]


def test_waiting_requests_share_a_batch_and_get_their_own_answers():
    outcomes, batches = run_behind_a_busy_model([["a", "b"], [], ["c"]])
    assert batches == [["a", "b", "c"]]
    assert outcomes == [["A", "B"], [], ["C"]]


def test_short_requests_do_not_share_a_batch_with_one_over_the_bound():
    long = "x" * 2 * CHUNK_CHARACTERS
    _, batches = run_behind_a_busy_model([["a"], ["b"], [long], ["c"]])
    assert batches == [["a", "b"], [long], ["c"]]


def test_a_failing_request_fails_alone():
    (before, failure, after), _ = run_behind_a_busy_model([["a"], ["bad"], ["c"]])
    assert (before, after) == (["A"], ["C"])
    assert isinstance(failure, ValueError)


def test_cancelling_drops_waiting_work_and_a_running_batch_survives_it():
    outcomes, batches = run_behind_a_busy_model([["a"], ["b"]], cancel=[0, 1])
    assert batches == [["b"]]
    assert outcomes[1] == ["B"]
