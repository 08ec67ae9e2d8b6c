import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from rennet.server.file_work import FileWork
from rennet.server.refusal import Refusal


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_file_can_be_stopped_while_it_is_being_read(model, tmp_path):
    os.mkfifo(endless := tmp_path / "endless.txt")
    work = FileWork(model)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work.translate_file, endless, tmp_path / "result.txt", name="a.txt")
        with endless.open("wb"):  # returns once the reading has begun
            work.cancel()
            assert running.exception(30).status_code == 503
    assert list(tmp_path.iterdir()) == [endless]


def test_a_crash_in_a_format_is_logged_without_its_message(model, tmp_path, capfd):
    with pytest.raises(Refusal, match="500"):
        FileWork(model).translate_file(
            tmp_path / "confidentiel.txt", tmp_path / "result.txt", name="a.txt"
        )
    log = capfd.readouterr().err
    assert "FileNotFoundError" in log
    assert "confidentiel" not in log
