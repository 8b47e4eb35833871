import threading
import time
from contextvars import ContextVar

import pytest

from rosa_core import RosaError
from rosa_core.scheduling import Courtesy, Urgency, WaitingLine, in_parallel, on_brief_thread, without_new_team


def test_the_main_thread_does_its_own_work_and_others_hand_it_on():
    assert without_new_team(threading.current_thread) is threading.main_thread()
    caller, worker = on_brief_thread(lambda: (threading.current_thread(), without_new_team(threading.current_thread)))
    worker.join(10)
    assert worker is not caller
    assert not worker.is_alive()


def test_context_and_errors_travel():
    visitor = ContextVar("visitor")
    visitor.set("someone")

    def fail():
        raise RosaError("photo.missing", path=visitor.get())

    with pytest.raises(RosaError, match="someone"):
        on_brief_thread(fail)


def test_a_question_goes_before_work_that_has_waited_longer():
    line, order, threads = WaitingLine(), [], []

    def work(urgency):
        with line.turn(urgency):
            order.append(urgency)

    with line.turn(Urgency.BACKGROUND):
        for urgency in reversed(Urgency):
            threads.append(threading.Thread(target=work, args=[urgency]))
            threads[-1].start()
            while len(line) < len(threads):
                threads[-1].join(0.001)
    for thread in threads:
        thread.join()
    assert order == list(Urgency)


def test_a_live_camera_rests_only_while_someone_waits_for_an_answer(monkeypatch):
    monkeypatch.setattr("rosa_core.scheduling._REST", 1e6)
    courtesy, frames = Courtesy(), []

    def judge():
        with courtesy.spare_time("aim"):
            frames.append(time.sleep(0.001))

    judge()
    judge()
    with courtesy.question():
        camera = threading.Thread(target=judge)
        camera.start()
        camera.join(0.2)
        assert len(frames) == 2
    camera.join()
    assert len(frames) == 3


@pytest.mark.parametrize("threads", [1, 2])
def test_small_jobs_share_the_allowed_cores_and_keep_their_order(monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", str(threads))
    together = threading.Barrier(threads, timeout=60)

    def job(number):
        together.wait()
        return number, threading.get_ident()

    numbers, workers = zip(*in_parallel(job, range(6)), strict=True)
    assert (numbers, len(set(workers))) == (tuple(range(6)), threads)
