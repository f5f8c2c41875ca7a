"""Python sees Ctrl+C only between calls to C, so a long call runs on a thread of its own."""
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

_POLL_SECONDS = 0.1  # On Windows a wait is not interrupted.


def interruptible(work: Callable[[], T], cancel: Callable[[], object] = lambda: None) -> T:
    """The result of `work`. If the wait is interrupted, `cancel` asks it to end, and it is left to
    do so: it must own everything that it uses."""
    if threading.current_thread() is not threading.main_thread():
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=run, name="tonefall", daemon=True).start()
        while not outcome.done():
            wait([outcome], _POLL_SECONDS)
    except BaseException:
        cancel()
        raise
    return outcome.result()
