"""Working on a few batches at once. The kernel, Polars and NumPy all release the GIL."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from threading import Thread
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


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


def share(
    jobs: Iterable[Callable[[], Result]], threads: int, tell: Callable[[Result], None]
) -> None:
    """Do some jobs on so many threads, of which this is one. It alone is told of the results.

    It starts at once, where importing a pool takes several milliseconds.
    """
    waiting, results, errors = deque(jobs), deque[Result](), list[BaseException]()

    def work(tells: bool = False) -> None:
        try:
            while not errors:
                try:
                    job = waiting.popleft()
                except IndexError:
                    break
                results.append(job())
                while tells and results:
                    tell(results.popleft())
        except BaseException as error:
            errors.append(error)

    others = [Thread(target=work) for _ in range(min(threads, len(waiting)) - 1)]
    for thread in others:
        thread.start()
    work(tells=True)
    for thread in others:
        thread.join()
    if errors:
        raise errors[0]
    for result in results:
        tell(result)
