import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from rennet.errors import Error
from rennet.training.signals import Stopped, stop_signals


def test_deferred_work_ends_before_the_stop():
    done = []
    with pytest.raises(Stopped) as stop, stop_signals() as stops, stops.deferred():
        signal.raise_signal(signal.SIGTERM)
        signal.raise_signal(signal.SIGINT)
        done.append(stops.received)
    assert done == [stop.value.signal_number] == [signal.SIGTERM]


def test_a_second_signal_does_not_cut_the_cleaning_up_short():
    cleaned = []
    with stop_signals():
        with pytest.raises(Stopped), stop_signals():
            signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)
        cleaned.append(True)
    assert cleaned


@pytest.mark.parametrize(("raised", "seen"), [(RuntimeError, Stopped), (Error, Error)])
def test_only_a_message_of_ours_outranks_a_stop(raised, seen):
    with pytest.raises(seen), stop_signals():
        try:
            signal.raise_signal(signal.SIGINT)
        except Stopped:
            raise raised("no") from None


def test_another_thread_leaves_the_handlers_alone():
    def handler_within():
        with stop_signals():
            return signal.getsignal(signal.SIGINT)

    with ThreadPoolExecutor() as pool:
        assert pool.submit(handler_within).result() == signal.getsignal(signal.SIGINT)
