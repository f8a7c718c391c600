"""A run leaves Python alive: it shows progress, lets other threads work, and stops when it is told to."""

import os
import signal
import threading
import time

import entlab as lab
import psutil
import pytest

# Days of work: in many short units, and in a few very long ones.
MANY_UNITS = "study=entropy&L=256&T=1024&p=0.05&circuits=1000000000&decoder=none"
LONG_UNITS = "study=entanglement&L=512&T=1048576&p=0.05&circuits=1000"


class Enough(Exception):
    pass


def thread_ids():
    return {thread.id for thread in psutil.Process().threads()}


def wait_until(condition):
    """The limit is only there so that a fault cannot hang the tests."""
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("settings", [MANY_UNITS, LONG_UNITS])
def test_ctrl_c_from_another_python_thread_ends_the_run_and_its_threads(settings):
    before, begun = thread_ids(), threading.Event()
    # A job in a shell's background starts with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        begun.wait()
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        lab.run(settings, progress=lambda *_: begun.set())
    wait_until(lambda: thread_ids() <= before)
    assert lab.run("entropy", L=8, T=1, p=1, circuits=5).tables["entropy"]["exact"] == [0]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_run_takes_the_threads_that_it_is_given(threads):
    before = thread_ids()

    def count(*_):
        raise Enough(len(thread_ids() - before))

    with pytest.raises(Enough) as caught:
        lab.run(MANY_UNITS, threads=threads, progress=count)
    # One more waits for the others.
    assert caught.value.args == (threads + 1,)


def test_progress_rises_to_its_total():
    seen = []
    lab.run("entropy", circuits=20000, decoder="none", progress=lambda *pair: seen.append(pair))
    assert seen == sorted(seen)
    assert seen[-1][0] == seen[-1][1] > 1


def test_the_bar_shows_when_asked_for(capsys, monkeypatch):
    monkeypatch.setattr("entlab._display.DELAY_SECONDS", 0)
    shown = ""

    def look(*_):
        nonlocal shown
        shown += capsys.readouterr().err
        if "left" in shown:
            raise Enough
        signal.setitimer(signal.ITIMER_REAL, 0.1)

    signal.signal(signal.SIGALRM, look)
    look()
    with pytest.raises(Enough):
        lab.run(MANY_UNITS, progress=True)
    assert "0% · " in shown


def test_fewer_threads_than_offered_is_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match="allows 1 of 2 threads") as caught:
        lab.run(
            "entropy", gates="haar", L=18, T=1, p=[0.5, 1], circuits=1, decoder=None, threads=2, memory="50MB"
        )
    assert caught[0].filename == __file__
