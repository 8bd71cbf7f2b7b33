import sys

from webken.workers.pickling import pickled, unpickled


def test_a_large_value_is_pickled_in_many_steps_between_which_other_threads_can_run():
    rows, calls = [(number, f"berth {number}") for number in range(100_000)], []
    sys.setprofile(lambda frame, event, _: event == "call" and calls.append(frame.f_code.co_name))
    try:
        assert unpickled(pickled(rows)) == rows
    finally:
        sys.setprofile(None)
    assert min(calls.count("read"), calls.count("write")) > 20
