"""The interpreter's settings for a process that is ours and answers many calls at once."""

import gc
import sys

_TURN_SECONDS = 0.001


def tune_for_serving() -> None:
    """Call it once the imports are done."""
    # A full collection stops every thread, and need not look through the modules each time.
    gc.freeze()
    # An answer takes the interpreter back from a busy thread a dozen times, and by default waits 5 ms for each.
    sys.setswitchinterval(_TURN_SECONDS)
