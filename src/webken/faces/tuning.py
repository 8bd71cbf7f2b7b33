"""The interpreter's settings for a process that is ours."""

import gc
import sys

_TURN_SECONDS = 0.001


def tune_for_one_call() -> None:
    """Nearly all that a short command allocates is imported code, which is never garbage."""
    gc.set_threshold(100_000)


def tune_for_serving() -> None:
    """For answering many calls at once. Call it once the imports are done."""
    # A full collection stops every thread, and need not look through the modules each time.
    gc.freeze()
    # An answer takes the interpreter back from a busy thread a dozen times, and by default waits 5 ms for each.
    sys.setswitchinterval(_TURN_SECONDS)
