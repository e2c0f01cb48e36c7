import sys
import threading
from functools import partial

import pytest

from likelier.runtime import threads
from likelier.runtime.threads import aside, here, overlap


@pytest.mark.parametrize("count", [1, 3])
def test_tasks_run_on_the_calling_thread_and_get_the_results_of_their_calls(count):
    met = set()

    def task(n):
        first = yield partial(sum, range(n * 1000))
        met.add(threading.current_thread())
        return first + (yield lambda: n)

    assert overlap(map(task, range(80)), count) == [sum(range(n * 1000)) + n for n in range(80)]
    assert met == {threading.current_thread()}


def test_a_call_is_made_while_the_next_task_runs():
    both = threading.Barrier(2, timeout=60)
    assert sorted(overlap([aside(both.wait), here(both.wait)], 2)) == [0, 1]


def test_a_task_gets_the_error_of_its_call():
    def task():
        try:
            yield lambda: {}["lost"]
        except KeyError as error:
            return error.args

    assert overlap([task(), task()], 2) == [("lost",)] * 2
    with pytest.raises(KeyError, match="lost"):
        overlap([aside(lambda: {}["lost"])], 2)


def test_only_so_many_tasks_are_under_way(monkeypatch):
    monkeypatch.setattr(threads, "AHEAD", 2)
    running, most = set(), []

    def task(n):
        running.add(n)
        most.append(len(running))
        yield partial(sum, range(10_000))
        running.remove(n)

    overlap(map(task, range(50)), 2)
    assert max(most) <= 3 and not running


def test_an_interruption_starts_no_more_and_leaves_nothing_behind():
    done, before = [], (sys.getswitchinterval(), threading.active_count())

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        overlap([here(interrupt), here(partial(done.append, 1))], 3)
    assert not done
    assert (sys.getswitchinterval(), threading.active_count()) == before
