"""Pickling that lets other threads run.

`pickle.dumps` and `pickle.loads` hold the interpreter from start to end, in any thread. Given a file, they go to it
for every 64 KB, and where its methods are Python's, the event loop gets its turn there.
"""

import io
import pickle
from typing import Any


class _Yielding(io.BytesIO):
    def read(self, size: int | None = -1, /) -> bytes:
        return super().read(size)

    def write(self, data: Any, /) -> int:
        return super().write(data)


def pickled(value: object) -> bytes:
    file = _Yielding()
    pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
    return file.getvalue()


def unpickled(data: bytes) -> Any:
    return pickle.load(_Yielding(data))
