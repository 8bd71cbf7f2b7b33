"""Browser steps, written briefly."""

import re
import struct


def step(action, selector=None, **fields):
    return {"action": action, **({"selector": selector} if selector else {}), **fields}


def go(url):
    return step("navigate", url=url)


def ref(result, control):
    """The ref that a snapshot gave a control, such as `button "Save"`."""
    return re.search(rf"\[(e\d+) {re.escape(control)}", result.text)[1]


def picture_size(data):
    if data.startswith(b"\x89PNG"):
        return struct.unpack(">II", data[16:24])
    height, width = struct.unpack_from(">HH", data, data.index(b"\xff\xc0") + 5)
    return width, height
