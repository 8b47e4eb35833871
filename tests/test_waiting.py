import threading

from rosa_core.waiting import Urgency, WaitingLine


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
