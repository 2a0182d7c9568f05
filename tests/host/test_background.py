"""Work that a thread does beside the conversion."""

import hashlib
import signal
import sys
import threading
import time

import pytest

from nd4j2onnx.host.background import Background
from nd4j2onnx.readers.source import Source


@pytest.mark.parametrize("can_start_threads", [True, False])
def test_the_checksum_is_that_of_the_file(tmp_path, monkeypatch, can_start_threads):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    if not can_start_threads:
        monkeypatch.setattr(threading.Thread, "start", refuse)
    content = bytes(range(251)) * 40_000
    (tmp_path / "model").write_bytes(content)
    with Source(tmp_path / "model") as source:
        source.start_sha256()
        assert source.sha256() == source.sha256() == hashlib.sha256(content).hexdigest()


def test_an_error_reaches_whoever_asks_for_the_result():
    def failing():
        yield
        raise OSError("the disk is gone")

    with Background(failing()) as work, pytest.raises(OSError, match="the disk is gone"):
        work.result()


def test_the_end_of_the_block_stops_the_work():
    began, closed = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                yield began.set()
        finally:
            closed.set()

    with Background(endless()):
        began.wait()
    assert closed.is_set()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_while_the_result_is_awaited_is_not_masked():
    began, main = threading.Event(), threading.get_ident()

    def interrupted():
        began.set()
        time.sleep(0.05)
        signal.pthread_kill(main, signal.SIGINT)
        time.sleep(0.05)
        yield

    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), Background(interrupted()) as work:
            began.wait()
            work.result()
    finally:
        signal.signal(signal.SIGINT, earlier)
