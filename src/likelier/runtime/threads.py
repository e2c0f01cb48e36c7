"""Working on a few batches at once. The kernel, Polars and NumPy all release the GIL."""

import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Generator[Callable[[], Any], Any, Any]
_Call = tuple[Task, Callable[[], Any]]

AHEAD = 24  # tasks under way for each helper
SWITCH_SECONDS = 0.0002  # the longest that a helper waits for the GIL


def in_threads(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int = 1
) -> Iterator[Result]:
    """`map`, in order, reading only `ahead` items ahead for each thread."""
    from concurrent.futures import Future, ThreadPoolExecutor  # not at every start-up

    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > ahead * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def overlap(tasks: Iterable[Task], threads: int) -> list[Any]:
    """Run some tasks on this thread, while others make the calls that the tasks yield.

    Those should seldom need the GIL. Each result is sent to its task, and so is an error. Threads
    that all ran Python would mostly wait for each other. Returns what each task does.
    """
    calls, results = SimpleQueue[_Call | None](), SimpleQueue[_Call]()
    returned = dict.fromkeys(tasks)
    waiting, running = deque(returned), 0

    def make(task: Task, call: Callable[[], Any]) -> None:
        try:
            results.put((task, partial(task.send, call())))
        except Exception as error:
            results.put((task, partial(task.throw, error)))

    def serve() -> None:
        while call := calls.get():
            make(*call)

    helpers, interval = [Thread(target=serve) for _ in range(threads - 1)], sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_SECONDS)
    try:
        for helper in helpers:
            helper.start()
        while waiting or running:
            if results.empty() and waiting and running <= AHEAD * len(helpers):
                task = waiting.popleft()
                results.put((task, task.__next__))
                running += 1
            elif results.empty() and (call := _next_in(calls)):
                make(*call)
            task, resume = results.get()
            try:
                calls.put((task, resume()))
            except StopIteration as end:
                returned[task], running = end.value, running - 1
        return list(returned.values())
    finally:
        while _next_in(calls):
            pass
        for _ in helpers:
            calls.put(None)
        for helper in filter(Thread.is_alive, helpers):
            helper.join()
        sys.setswitchinterval(interval)


def aside(call: Callable[[], Any]) -> Task:
    """The task of one call, for another thread."""
    return (yield call)


def here(call: Callable[[], Any]) -> Task:
    """The task of one call that needs the GIL."""
    yield from ()
    return call()


def _next_in(queue: SimpleQueue[Item | None]) -> Item | None:
    with suppress(Empty):
        return queue.get_nowait()
    return None
