import os

import pytest

from rennet import Error
from rennet.workers import map_in_processes


def test_large_items_come_back_in_order():
    items = [letter * 1_000_000 for letter in "abcde"]
    assert list(map_in_processes(str.upper, items, 2)) == list(map(str.upper, items))


def test_a_worker_that_dies_is_one_message():
    with pytest.raises(Error, match="--threads 1"):
        list(map_in_processes(os._exit, [9, 9, 9], 2))
