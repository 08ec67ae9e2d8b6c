import asyncio
import threading

import pytest

from rennet.server import limits
from rennet.server.batching import Batcher, Lane
from rennet.server.refusal import Refusal


class Held:
    """Work that records its batches, and does not finish the first until it is let go."""

    def __init__(self):
        self.batches, self.started, self.go = [], threading.Event(), threading.Event()

    def __call__(self, texts):
        self.batches.append(texts)
        self.started.set()
        assert self.go.wait(30)
        if "bad" in texts:
            raise ValueError("bad")
        return [text.upper() for text in texts]


@pytest.fixture
def busy():
    lane, work = Lane(100), Held()
    lane.submit(work, ["first"])
    assert work.started.wait(30)
    yield lane, work
    work.go.set()
    lane.close()


def test_what_arrives_meanwhile_is_one_batch_for_each_kind_of_work(busy):
    lane, work = busy
    futures = [lane.submit(work, ["a", "b"]), lane.submit(list, ["x"]), lane.submit(work, ["c"])]
    work.go.set()
    assert [future.result(30) for future in futures] == [["A", "B"], ["x"], ["C"]]
    assert work.batches == [["first"], ["a", "b", "c"]]


def test_requests_take_turns(busy, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_CHARACTERS", 6)
    lane, work = busy
    many, one = lane.submit(work, list("abcdefgh")), lane.submit(work, ["z"])
    work.go.set()
    assert (many.result(30), one.result(30)) == (list("ABCDEFGH"), ["Z"])
    assert work.batches[1:] == [["a", "b", "z"], ["c", "d", "e"], ["f", "g", "h"]]


def test_a_failure_stays_with_its_request(busy, monkeypatch):
    monkeypatch.setattr(limits, "BATCH_CHARACTERS", 6)
    lane, work = busy
    bad, good = lane.submit(work, ["bad", "never" * 10]), lane.submit(work, ["ok"])
    work.go.set()
    assert isinstance(bad.exception(30), ValueError)
    assert good.result(30) == ["OK"]
    assert lane.submit(work, ["a" * 99]).result(30) == ["A" * 99]  # all the room is back


def test_a_full_queue_refuses_and_recovers(busy, monkeypatch):
    lane, work = busy
    waiting = lane.submit(work, ["a" * 90])
    with pytest.raises(Refusal, match="429"):
        lane.submit(work, ["b" * 20])
    monkeypatch.setattr(limits, "QUEUE_REQUESTS", 1)
    with pytest.raises(Refusal, match="429"):
        lane.submit(work, ["b"])
    work.go.set()
    waiting.result(30)
    assert lane.submit(work, ["b" * 20]).result(30) == ["B" * 20]


def test_a_short_request_does_not_wait_for_a_long_text():
    batcher, held = Batcher(), Held()

    async def run():
        long = asyncio.create_task(batcher.run(held, ["a" * limits.CHARACTERS]))
        assert await asyncio.to_thread(held.started.wait, 30)
        assert await batcher.run(list, ["short"]) == ["short"]
        assert not long.done()
        held.go.set()
        await long

    asyncio.run(run())
    batcher.close()


def test_a_cancelled_request_leaves_the_queue(busy):
    lane, work = busy
    lane.submit(work, ["a" * 99]).cancel()
    kept = lane.submit(work, ["b" * 99])
    work.go.set()
    kept.result(30)
    assert work.batches == [["first"], ["b" * 99]]


@pytest.mark.parametrize("texts", [["good"], ["bad"], ["good", "never"], ["bad", "never"]])
def test_a_request_may_be_cancelled_in_the_middle_of_its_batch(monkeypatch, texts):
    monkeypatch.setattr(limits, "BATCH_CHARACTERS", 1)
    lane, work = Lane(100), Held()
    future = lane.submit(work, texts)
    assert work.started.wait(30)
    assert future.cancel()
    work.go.set()
    assert lane.submit(work, ["a" * 99]).result(30) == ["A" * 99]
    assert work.batches == [texts[:1], ["a" * 99]]
    lane.close()
