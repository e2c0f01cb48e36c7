import threading
from functools import partial

import pytest

from likelier.runtime.threads import share


@pytest.mark.parametrize("threads", [1, 3])
def test_each_job_is_done_once_and_only_the_caller_is_told(threads):
    told = []

    def tell(result):
        told.append((result, threading.current_thread()))

    share([partial(sum, range(n * 1000)) for n in range(50)], threads, tell)
    assert sorted(result for result, _ in told) == [sum(range(n * 1000)) for n in range(50)]
    assert {thread for _, thread in told} == {threading.current_thread()}


def test_a_failure_in_another_thread_reaches_the_caller():
    both, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def job():
        both.wait()
        if threading.current_thread() is not caller:
            raise KeyError("lost")

    with pytest.raises(KeyError, match="lost"):
        share([job, job], 2, lambda _: None)


def test_no_job_starts_after_an_interruption():
    done = []

    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        share([interrupt, partial(done.append, 1)], 1, lambda _: None)
    assert not done
